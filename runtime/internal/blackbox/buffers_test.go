package blackbox_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

type particle struct {
	Alive    bool
	Position [3]float64
	id       int32
}

// twin has particle's layout under other names.
type twin struct {
	A bool
	B struct{ X, Y, Z float64 }
	C int32
}

// words travels through its marshaler.
type words struct{ list []string }

var errEmptyWord = errors.New("empty word")

func (w words) MarshalBinary() ([]byte, error) {
	if slices.Contains(w.list, "") {
		return nil, errEmptyWord
	}
	return []byte(strings.Join(w.list, " ")), nil
}

func (w *words) UnmarshalBinary(data []byte) error {
	w.list = strings.Fields(string(data))
	return nil
}

// flatMarshaler must travel as memory.
type flatMarshaler struct{ N int }

func (flatMarshaler) MarshalBinary() ([]byte, error) { panic("MarshalBinary of a flat type") }
func (*flatMarshaler) UnmarshalBinary([]byte) error  { panic("UnmarshalBinary of a flat type") }

// stamped has only the marshaler that it inherits.
type stamped struct {
	time.Time
	Value int
}

type vector []float64

func TestBuffersThatTravel(t *testing.T) {
	p := particle{true, [3]float64{1, 2, 3}, 4}
	moment := time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC)
	long := strings.Repeat("x", large)
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		for i, test := range []struct {
			send, recv, want any
			count            int // not checked if negative
		}{
			{7, new(int), new(7), 1},
			{new(true), new(bool), new(true), 1},
			{complex(1, 2), new(complex128), new(complex(1, 2)), 1},
			{p, new(particle), &p, 1},
			{p, new(twin), &twin{true, struct{ X, Y, Z float64 }{1, 2, 3}, 4}, 1},
			{[]particle{p, p}, new([]particle), &[]particle{p, p}, 2},
			{[]int{1, 2}, []int{9, 9, 9}, []int{1, 2, 9}, 2},
			{&[]int{1, 2}, &[]int{9, 9, 9}, &[]int{1, 2}, 2},
			{[]int{5}, new(int), new(5), 1},
			{vector{1, 2}, new(vector), &vector{1, 2}, 2},
			{&[3]float64{1, 2, 3}, make([]float64, 3), []float64{1, 2, 3}, 3},
			{[]float64{1, 2, 3}, new([3]float64), &[3]float64{1, 2, 3}, 3},
			{[]int8{1, 2, 3, 4}, new([][2]int8), &[][2]int8{{1, 2}, {3, 4}}, 4},
			{[2][2]int8{{1, 2}, {3, 4}}, new([]int8), &[]int8{1, 2, 3, 4}, 4},
			{"héllo", new("other"), new("héllo"), 6},
			{new("abc"), new([]byte), new([]byte("abc")), 3},
			{long, new(string), &long, large},
			{"", new("other"), new(""), 0},
			{[]int(nil), []int{9}, []int{9}, 0},
			{[]int{}, []int(nil), []int(nil), 0},
			{[]int{}, &[]int{9}, &[]int{}, 0},
			{struct{}{}, new(struct{}), new(struct{}), -1},
			{words{[]string{"a", "b"}}, new(words), &words{[]string{"a", "b"}}, -1},
			{&words{[]string{long}}, new(words), &words{[]string{long}}, -1},
			{moment, new(time.Time), &moment, -1},
			{flatMarshaler{3}, new(flatMarshaler), &flatMarshaler{3}, 1},
		} {
			what := fmt.Sprintf("case %d, %T into %T", i, test.send, test.recv)
			status, err := transfer(c, test.send, test.recv)
			is(t, err, nil, what)
			if c.Rank() == 1 {
				equal(t, test.recv, test.want, what)
				if test.count >= 0 {
					equal(t, status, mpi.Status{Count: test.count}, what)
				}
			}
		}
	})
}

func TestResizingReusesCapacity(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		for _, n := range []int{3, large} {
			buf := make([]byte, 1, large)
			first := &buf[0]
			ok(t, errOf(transfer(c, pattern(n, 0), &buf)))
			if c.Rank() == 1 && (len(buf) != n || &buf[0] != first) {
				t.Errorf("got %d bytes at %p, want %d at %p", len(buf), &buf[0], n, first)
			}
		}
	})
}

func TestReceivedStringIsNotReused(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		var s string
		ok(t, errOf(transfer(c, "first", &s)))
		kept := s
		ok(t, errOf(transfer(c, "other", &s)))
		if c.Rank() == 1 {
			equal(t, kept+" "+s, "first other", "the strings")
		}
	})
}

func TestBadBuffers(t *testing.T) {
	x := new(int)
	neither := []any{
		nil, (*int)(nil), (*[]int)(nil), (*string)(nil), (*words)(nil), &x, new(&[]int{1}), []*int{x}, new(any(1)), unsafe.Pointer(x),
		map[int]int{}, &map[int]int{}, [][]int{{1}}, &struct{ P *int }{}, &struct{ S string }{}, &struct{ S []int }{},
		[]string{"a"}, []any{1}, new(uintptr), []uintptr{1}, make(chan int), func() {}, &stamped{}, stamped{}, [][]int(nil),
	}
	sendOnly := []any{1, "text", particle{}, [2]int{}, words{}}
	everywhere(t, 1, func(t *testing.T, c *mpi.Comm) {
		for _, buf := range neither {
			for name, err := range map[string]error{
				"Send":      c.Send(buf, 0, 0),
				"Ssend":     c.Ssend(buf, 0, 0),
				"Isend":     errOf(c.Isend(buf, 0, 0).Wait()),
				"Sendrecv":  errOf(c.Sendrecv(buf, 0, 0, x, 0, 0)),
				"Allgather": c.Allgather(buf, new([]int)),
				"ProcNull":  c.Send(buf, mpi.ProcNull, 0),
			} {
				is(t, err, mpi.ErrBuffer, fmt.Sprintf("%s from %T", name, buf))
			}
		}
		for _, buf := range slices.Concat(neither, sendOnly) {
			for name, err := range map[string]error{
				"Recv":      errOf(c.Recv(buf, 0, 0)),
				"Irecv":     errOf(c.Irecv(buf, 0, 0).Wait()),
				"Sendrecv":  errOf(c.Sendrecv(1, 0, 0, buf, 0, 0)),
				"Bcast":     c.Bcast(buf, 0),
				"Ibcast":    errOf(c.Ibcast(buf, 0).Wait()),
				"Allreduce": c.Allreduce(1, buf, mpi.Sum),
			} {
				is(t, err, mpi.ErrBuffer, fmt.Sprintf("%s into %T", name, buf))
			}
		}
	})
}

func TestMarshalerErrorIsReturned(t *testing.T) {
	everywhere(t, 1, func(t *testing.T, c *mpi.Comm) {
		is(t, c.Send(words{[]string{""}}, 0, 0), errEmptyWord, "Send")
	})
}

func TestMessagesThatDoNotFit(t *testing.T) {
	type ab struct {
		A int32
		B float32
	}
	type ba struct {
		B float32
		A int32
	}
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		for _, test := range []struct {
			send, recv any
			want       error
		}{
			{1, new(int64), mpi.ErrType},
			{uint32(1), new(int32), mpi.ErrType},
			{[]float32{1, 2}, make([]float64, 2), mpi.ErrType},
			{ab{1, 2}, new(ba), mpi.ErrType},
			{true, new(uint8), mpi.ErrType},
			{slices.Repeat([]float32{1}, large), make([]int32, large), mpi.ErrType},
			{words{[]string{"a"}}, new(int), mpi.ErrType},
			{1, new(words), mpi.ErrType},
			{[]int{1, 2}, new(int), mpi.ErrTruncated},
			{[]int{1, 2}, make([]int, 1, 2), mpi.ErrTruncated},
			{1, []int(nil), mpi.ErrTruncated},
			{pattern(large, 0), make([]byte, large-1, large), mpi.ErrTruncated},
		} {
			what := fmt.Sprintf("%T into %T", test.send, test.recv)
			_, err := transfer(c, test.send, test.recv)
			if c.Rank() == 1 {
				is(t, err, test.want, what)
				if v := reflect.ValueOf(test.recv); v.Kind() == reflect.Slice && v.Cap() > v.Len() {
					equal(t, v.Slice(0, v.Cap()).Index(v.Len()).IsZero(), true, what+" spares what lies beyond")
				}
			}
			// The failure consumes the message and harms nothing else.
			var next int
			ok(t, errOf(transfer(c, 42, &next)))
			equal(t, next, 42*c.Rank(), "the message after "+what)
		}
	})
}

func TestBuffersOfCollectives(t *testing.T) {
	everywhere(t, 3, func(t *testing.T, c *mpi.Comm) {
		rank := c.Rank()
		var gathered []int
		var onRoot any
		var counts []int
		if rank == 1 {
			onRoot, counts = &gathered, []int{0, 2, 4}
		}
		ok(t, c.Gatherv(make([][2]int, rank), onRoot, counts, 1))
		equal(t, len(gathered), 6*(rank%2), "Gatherv of arrays, with nil off the root")
		ok(t, c.Reduce(rank, onRoot, mpi.Sum, 1))
		var part int
		if rank == 1 {
			equal(t, gathered, []int{3}, "Reduce")
			gathered = []int{5, 6, 7}
		}
		ok(t, c.Scatter(onRoot, &part, 1))
		equal(t, part, 5+rank, "Scatter")

		ok(t, c.Allgatherv(slices.Repeat([]int{rank}, rank), &gathered, nil))
		equal(t, gathered, []int{1, 2, 2}, "Allgatherv with no counts")

		text := strings.Repeat("ab", rank)
		ok(t, c.Bcast(&text, 2))
		equal(t, text, "abab", "Bcast of a string")

		sums := []int{rank, 1}
		ok(t, c.Allreduce(sums, sums, mpi.Sum))
		equal(t, sums, []int{3, 3}, "Allreduce in place")

		before := -7
		ok(t, c.Exscan(rank+1, &before, mpi.Sum))
		equal(t, before, []int{-7, 1, 3}[rank], "Exscan")

		shared := make([]int, 6)
		is(t, c.Allreduce(shared[:3], shared[1:4], mpi.Sum), mpi.ErrBuffer, "Allreduce with partial overlap")
		is(t, c.Alltoall(shared, shared), mpi.ErrBuffer, "Alltoall in place")
		is(t, c.Allgather(shared[:2], shared), mpi.ErrBuffer, "Allgather with overlap")
		is(t, errOf(c.Sendrecv(shared, rank, 0, shared, rank, 0)), mpi.ErrBuffer, "Sendrecv in place")
	})
}

func TestOverlappingReceives(t *testing.T) {
	everywhere(t, 1, func(t *testing.T, c *mpi.Comm) {
		buf := make([]int, 6)
		first := c.Irecv(buf[:3], 0, 1)
		is(t, errOf(c.Irecv(buf[2:4], 0, 2).Wait()), mpi.ErrBuffer, "Irecv into an overlap")
		is(t, errOf(c.Recv(&buf[1], 0, 2)), mpi.ErrBuffer, "Recv into an overlap")
		is(t, c.Bcast(buf, 0), mpi.ErrBuffer, "Bcast into an overlap")
		rest := c.Irecv(buf[3:], 0, 2)
		data := []int{1, 2, 3}
		ok(t, mpi.WaitAll(c.Isend(data, 0, 1), c.Isend(data, 0, 2), first, rest))
		equal(t, buf, []int{1, 2, 3, 1, 2, 3}, "both halves")
		ok(t, errOf(c.Sendrecv(data, 0, 0, buf[2:5], 0, 0)))
	})
}

func TestAlloc(t *testing.T) {
	matches(t, testkit.PanicOf(func() { mpi.Alloc[string](1) }), "string")
	matches(t, testkit.PanicOf(func() { mpi.Alloc[int](-1) }), "Alloc")
	matches(t, testkit.PanicOf(func() { mpi.Free(make([]int, 4)) }), "Free")
	mpi.Free(mpi.Alloc[int](0))
	twice := mpi.Alloc[int](4)
	matches(t, testkit.PanicOf(func() { mpi.Free(twice[1:]) }), "Free")
	mpi.Free(twice)
	matches(t, testkit.PanicOf(func() { mpi.Free(twice) }), "Free")

	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		for _, n := range []int{1, 4095, 4096, 4097, large} {
			out, in := mpi.Alloc[byte](n), mpi.Alloc[byte](n)
			equal(t, slices.Max(in)|slices.Max(out), 0, "new memory")
			copy(out, pattern(n, c.Rank()))
			peer := 1 - c.Rank()
			recv, send := c.Irecv(in, peer, 0), c.Isend(out, peer, 0) // @irecv isend
			matches(t, testkit.PanicOf(func() { mpi.Free(in) }), "Irecv", testkit.Line("irecv"))
			matches(t, testkit.PanicOf(func() { mpi.Free(out) }), "Isend", testkit.Line("isend"))
			ok(t, mpi.WaitAll(recv, send))
			equal(t, slices.Equal(in, pattern(n, peer)), true, "the data")
			mpi.Free(in)
			mpi.Free(out)
		}
	})
}
