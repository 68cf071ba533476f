package sample

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/gen/internal/sample/geom"
	"github.com/mpivet/mpivet/internal/testenv"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// asRank is the argument that makes the test binary one rank of a job.
const asRank = "every-kind"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == asRank {
		mpi.Main(func(world *mpi.Comm) error {
			defer fmt.Println("done")
			return everyKind(world)
		})
		return
	}
	m.Run()
}

func TestEveryKindInProcess(t *testing.T) {
	for _, n := range []int{1, 2, 3, 5} {
		mpitest.Run(t, n, everyKind)
	}
}

func TestEveryKindBetweenProcesses(t *testing.T) {
	mpigo := testenv.Build(t, "./cmd/mpigo")
	transports := []string{"tcp"}
	if runtime.GOOS == "linux" {
		transports = append(transports, "shm")
	}
	for _, transport := range transports {
		runJob(t, []string{mpigo, "-n", "3"}, "MPIVET_TRANSPORT="+transport)
	}
}

// runJob runs everyKind under a launcher that starts three ranks.
func runJob(t *testing.T, launcher []string, env ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), launcher[0], append(launcher[1:], os.Args[0], asRank)...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil || strings.Count(string(out), "done") != 3 {
		t.Errorf("%s: %v\n%s", env, err, out)
	}
}

// The helpers panic, which fails a test's job and a launcher's alike.

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	ok(err)
	return v
}

func received[T any](v T, _ mpi.Status, err error) T { return must(v, err) }

func same[T any](got, want T) {
	if !reflect.DeepEqual(got, want) {
		panic(fmt.Sprintf("got %#v, want %#v", got, want))
	}
}

// fills checks what a nonblocking call stores.
func fills[T any](want T, start func(into *T) *mpi.Request) {
	var got T
	must(start(&got).Wait())
	same(got, want)
}

func each[T any](n int, value func(rank int) T) []T {
	all := make([]T, n)
	for rank := range all {
		all[rank] = value(rank)
	}
	return all
}

func cell(i int) Cell    { return Cell{i%2 == 0, float64(i) / 4, int8(i)} }
func vec(i int) geom.Vec { return geom.Vec{1, float64(i), float64(-i)} }
func note(i int) Note {
	return Note{strings.Repeat("é", i*1000), each(i%3, func(j int) int { return j })}
}
func notes(i int) []Note { return each(i%4, note) }
func chain(i int) *Chain {
	if i == 0 {
		return nil
	}
	return &Chain{[]byte{byte(i)}, chain(i - 1)}
}

// row has uneven lengths, from none to more than one packet.
func row(i int) Row {
	if i%3 == 0 {
		return nil
	}
	return each(i%5*i%7*900+i, vec)
}

func everyKind(world *mpi.Comm) error {
	v, b, c := must(NewValues(world)), must(NewBuffers(world)), must(NewCoded(world))
	j := job{world.Rank(), world.Size()}

	floats := func(i int) []float64 { return each(i+1, func(k int) float64 { return float64(k) }) }
	testMessage(j, v, cell)
	testMessage(j, b, floats)
	testMessage(j, c, note)
	testKeyed(j, v, cell)
	testKeyed(j, b, row)
	testKeyed(j, c, notes)
	testReceiveInto(j, v, b, c)

	ok(v.BarrierStep())
	must(v.IbarrierOther().Wait())

	testBcast(j, v.BcastBcast, v.IbcastBcast, cell(7))
	testBcast(j, b.BcastBcast, b.IbcastBcast, row(4))
	testBcast(j, c.BcastBcast, c.IbcastBcast, note(2))

	testPerRank(j, v, cell, vec, cell)
	testPerRank(j, b, row, row, row)
	testPerRank(j, c, note, chain, notes)

	ints := func(i int) []int { return []int{i, 1} }
	text := func(i int) string { return strings.Repeat(fmt.Sprint(i), min(i, 2)) }
	rows := func(i int) Row { return Row{vec(i), vec(-i)} }
	testReductions(j, v,
		reduction[int]{func(i int) int { return i + 1 }, func(a, b int) int { return a + b }},
		reduction[geom.Vec]{vec, geom.Vec.Add},
		reduction[int]{func(i int) int { return 9 - i }, last[int]})
	testReductions(j, b,
		reduction[[]int]{ints, func(a, b []int) []int { return []int{a[0] + b[0], a[1] + b[1]} }},
		reduction[Row]{rows, func(a, b Row) Row { return Row{{1, b[0][1], 0}, {1, 0, b[1][2]}} }},
		reduction[[]int]{ints, func(_, b []int) []int { return b }})
	testReductions(j, c, reduction[string]{text, geom.Longer}, reduction[Note]{note, joinNotes}, reduction[[]int]{ints, concat[[]int]})
	testCollectivesInto(j, v, b)

	sum := func(a, b []int) []int { return []int{a[0] + b[0], a[1] + b[1]} }
	count := reduction[int]{func(i int) int { return i + 1 }, func(a, b int) int { return a + b }}
	testPartial(j, v, count, reduction[int]{count.value, last[int]})
	testPartial(j, b, reduction[[]int]{ints, sum}, reduction[[]int]{ints, sum})
	testPartial(j, c, reduction[Note]{note, joinNotes}, reduction[[]int]{ints, concat[[]int]})

	g := must(NewGeneric[Note, int](world))
	lists := reduction[[]Note]{func(i int) []Note { return []Note{note(i)} }, concat[[]Note]}
	testMessage(j, g, note)
	testKeyed(j, g, notes)
	testBcast(j, g.BcastBcast, g.IbcastBcast, &Tree[Note]{note(1), []*Tree[Note]{nil, {Value: note(2)}}})
	testPerRank(j, g, ints,
		func(i int) Pair[string, Note] { return Pair[string, Note]{text(i), note(i)} },
		func(i int) map[int]Note { return map[int]Note{i: note(i % 4)} })
	testReductions(j, g, count, lists, reduction[[]int]{ints, func(_, b []int) []int { return b }})
	testPartial(j, g, lists, reduction[int]{count.value, func(a, b int) int { return max(a, b) }})
	same(must(must(NewExtremes[string](world)).AllreduceLeast(fmt.Sprint("rank ", j.rank))), "rank 0")

	ok(v.Free())
	ok(b.Free())
	return c.Free()
}

type job struct{ rank, size int }

func (j job) next() int     { return (j.rank + 1) % j.size }
func (j job) previous() int { return (j.rank + j.size - 1) % j.size }
func (j job) root() int     { return j.size / 2 }

// onRoot returns v on the root, and the zero value elsewhere.
func onRoot[T any](j job, v T) (zero T) {
	if j.rank == j.root() {
		return v
	}
	return zero
}

type messenger[T any] interface {
	SendMessage(T, int) error
	SsendMessage(T, int) error
	IsendMessage(T, int) *mpi.Request
	RecvMessage(int) (T, mpi.Status, error)
	SendrecvMessage(T, int, int) (T, mpi.Status, error)
	ProbeMessage(int) (mpi.Status, error)
	IprobeMessage(int) (mpi.Status, bool, error)
}

func testMessage[T any](j job, s messenger[T], value func(int) T) {
	sent := s.IsendMessage(value(j.rank), j.next())
	same(must(s.ProbeMessage(j.previous())).Source, j.previous())
	_, waiting, err := s.IprobeMessage(j.previous())
	same(must(waiting, err), true)
	same(received(s.RecvMessage(j.previous())), value(j.previous()))
	must(sent.Wait())

	same(received(s.SendrecvMessage(value(j.rank), j.previous(), j.next())), value(j.next()))
	var zero T
	same(received(s.SendrecvMessage(value(1), mpi.ProcNull, mpi.ProcNull)), zero)

	// Rank 0 tells the others when it is done with wildcards, which could match their later sends.
	if j.rank > 0 {
		ok(s.SendMessage(value(j.rank), 0))
		ok(s.SsendMessage(value(j.rank), 0))
		received(s.RecvMessage(0))
		return
	}
	for range 2 * (j.size - 1) {
		got, status, err := s.RecvMessage(mpi.AnySource)
		same(must(got, err), value(status.Source))
	}
	for rank := 1; rank < j.size; rank++ {
		ok(s.SendMessage(zero, rank))
	}
}

type keyedMessenger[T any] interface {
	IsendKeyed(T, int, int) *mpi.Request
	RecvKeyed(int, int) (T, mpi.Status, error)
	SendrecvKeyed(T, int, int, int, int) (T, mpi.Status, error)
}

func testKeyed[T any](j job, s keyedMessenger[T], value func(int) T) {
	sent := each(3, func(key int) *mpi.Request { return s.IsendKeyed(value(key), j.next(), key) })
	same(received(s.RecvKeyed(j.previous(), 2)), value(2))
	same(received(s.RecvKeyed(j.previous(), 0)), value(0))
	got, status, err := s.RecvKeyed(j.previous(), mpi.AnyTag)
	same(must(got, err), value(1))
	same(status.Tag, 1)
	ok(mpi.WaitAll(sent...))
	same(received(s.SendrecvKeyed(value(j.rank), j.next(), mpi.MaxTag-j.rank, j.previous(), mpi.MaxTag-j.previous())), value(j.previous()))
}

func testReceiveInto(j job, v *Values, b *Buffers, c *Coded) {
	var (
		cells   [3]Cell
		notes   [3]Note
		bufs    = each(3, func(int) []float64 { return make([]float64, 2) })
		resized Row
		from    = j.previous()
	)
	requests := []*mpi.Request{
		v.IrecvMessage(&cells[0], from), b.IrecvMessage(bufs[0], from), c.IrecvMessage(&notes[0], from),
		b.IrecvKeyedResize(&resized, from, 5), b.IsendKeyed(row(4), j.next(), 5),
	}
	for range 2 {
		requests = append(requests, v.IsendMessage(cell(3), j.next()), b.IsendMessage([]float64{3}, j.next()), c.IsendMessage(note(4), j.next()))
	}
	must(v.RecvMessageInto(&cells[1], from))
	same(must(b.RecvMessageInto(bufs[1], from)).Count, 1)
	must(c.RecvMessageInto(&notes[1], from))
	ok(mpi.WaitAll(requests...))
	must(v.SendrecvMessageInto(cell(3), j.next(), &cells[2], from))
	must(b.SendrecvMessageInto([]float64{3}, j.next(), bufs[2], from))
	must(c.SendrecvMessageInto(note(4), j.next(), &notes[2], from))
	for i := range 3 {
		same(cells[i], cell(3))
		same(bufs[i], []float64{3, 0})
		same(notes[i], note(4))
	}
	same(resized, row(4))
}

func testBcast[T any](j job, bcast func(T, int) (T, error), ibcast func(*T, int) *mpi.Request, v T) {
	same(must(bcast(onRoot(j, v), j.root())), v)
	fills(v, func(into *T) *mpi.Request {
		*into = onRoot(j, v)
		return ibcast(into, j.root())
	})
}

type perRank[G, A, T any] interface {
	GatherGather(G, int) ([]G, error)
	IgatherGather(G, *[]G, int) *mpi.Request
	ScatterScatter([]G, int) (G, error)
	IscatterScatter([]G, *G, int) *mpi.Request
	AllgatherAllgather(A) ([]A, error)
	IallgatherAllgather(A, *[]A) *mpi.Request
	AlltoallAlltoall([]T) ([]T, error)
	IalltoallAlltoall([]T, *[]T) *mpi.Request
}

func testPerRank[G, A, T any](j job, s perRank[G, A, T], g func(int) G, a func(int) A, t func(int) T) {
	parts := onRoot(j, each(j.size, g))
	same(must(s.GatherGather(g(j.rank), j.root())), parts)
	fills(parts, func(into *[]G) *mpi.Request { return s.IgatherGather(g(j.rank), onRoot(j, into), j.root()) })
	same(must(s.ScatterScatter(parts, j.root())), g(j.rank))
	fills(g(j.rank), func(into *G) *mpi.Request { return s.IscatterScatter(parts, into, j.root()) })

	same(must(s.AllgatherAllgather(a(j.rank))), each(j.size, a))
	fills(each(j.size, a), func(into *[]A) *mpi.Request { return s.IallgatherAllgather(a(j.rank), into) })

	out := each(j.size, func(to int) T { return t(j.rank*j.size + to) })
	in := each(j.size, func(from int) T { return t(from*j.size + j.rank) })
	got := must(s.AlltoallAlltoall(out))
	same(got, in)
	// Received slices follow one another in memory, so sending them back takes the path with no copy.
	fills(out, func(into *[]T) *mpi.Request { return s.IalltoallAlltoall(got, into) })
}

type reduction[T any] struct {
	value   func(rank int) T
	combine func(a, b T) T
}

// over returns the sequential result for the first n ranks.
func (r reduction[T]) over(n int) T {
	v := r.value(0)
	for rank := 1; rank < n; rank++ {
		v = r.combine(v, r.value(rank))
	}
	return v
}

type reducer[R, A, S any] interface {
	ReduceReduce(R, int) (R, error)
	IreduceReduce(R, *R, int) *mpi.Request
	AllreduceAllreduce(A) (A, error)
	IallreduceAllreduce(A, *A) *mpi.Request
	ScanScan(S) (S, error)
	IscanScan(S, *S) *mpi.Request
}

func testReductions[R, A, S any](j job, s reducer[R, A, S], r reduction[R], a reduction[A], scan reduction[S]) {
	want := onRoot(j, r.over(j.size))
	same(must(s.ReduceReduce(r.value(j.rank), j.root())), want)
	fills(want, func(into *R) *mpi.Request { return s.IreduceReduce(r.value(j.rank), onRoot(j, into), j.root()) })
	same(must(s.AllreduceAllreduce(a.value(j.rank))), a.over(j.size))
	fills(a.over(j.size), func(into *A) *mpi.Request { return s.IallreduceAllreduce(a.value(j.rank), into) })
	same(must(s.ScanScan(scan.value(j.rank))), scan.over(j.rank+1))
	fills(scan.over(j.rank+1), func(into *S) *mpi.Request { return s.IscanScan(scan.value(j.rank), into) })
}

type partialReducer[E, S any] interface {
	ExscanExscan(E) (E, error)
	IexscanExscan(E, *E) *mpi.Request
	ReduceScatterShare([]S) (S, error)
	IreduceScatterShare([]S, *S) *mpi.Request
}

func testPartial[E, S any](j job, s partialReducer[E, S], exscan reduction[E], share reduction[S]) {
	var before E
	if j.rank > 0 {
		before = exscan.over(j.rank)
	}
	same(must(s.ExscanExscan(exscan.value(j.rank))), before)
	fills(before, func(into *E) *mpi.Request {
		*into = exscan.value(7)
		return s.IexscanExscan(exscan.value(j.rank), into)
	})

	parts := each(j.size, func(to int) S { return share.value(j.rank*j.size + to) })
	mine := reduction[S]{func(from int) S { return share.value(from*j.size + j.rank) }, share.combine}.over(j.size)
	same(must(s.ReduceScatterShare(parts)), mine)
	fills(mine, func(into *S) *mpi.Request { return s.IreduceScatterShare(parts, into) })
}

func testCollectivesInto(j job, v *Values, b *Buffers) {
	one, n, sum := onRoot(j, cell(5)), 0, geom.Vec{}
	ok(v.BcastBcastInto(&one, j.root()))
	same(one, cell(5))
	ok(v.ReduceReduceInto(1, onRoot(j, &n), j.root()))
	same(n, onRoot(j, j.size))
	ok(v.AllreduceAllreduceInto(vec(0), &sum))
	same(sum, geom.Vec{float64(j.size)})
	ok(v.ScanScanInto(j.rank, &n))
	same(n, j.rank)

	cells, vecs := make([]Cell, j.size), make([]geom.Vec, j.size)
	ok(v.GatherGatherInto(cell(j.rank), onRoot(j, cells), j.root()))
	ok(v.ScatterScatterInto(onRoot(j, cells), &one, j.root()))
	same(one, cell(j.rank))
	ok(v.AllgatherAllgatherInto(vec(j.rank), vecs))
	same(vecs, each(j.size, vec))
	ok(v.AlltoallAlltoallInto(slices.Repeat([]Cell{one}, j.size), cells))
	same(cells, each(j.size, cell))

	buf, ints := Row{vec(j.rank)}, []int{0}
	ok(b.AllreduceAllreduceInto(buf, buf))
	same(buf, Row{{1, float64(j.size - 1), 0}})
	buf[0] = vec(j.rank)
	ok(b.BcastBcastInto(buf, j.root()))
	same(buf, Row{vec(j.root())})
	ok(b.ReduceReduceInto([]int{2}, ints, j.root()))
	same(ints[0], onRoot(j, 2*j.size))
	ok(b.ScanScanInto([]int{j.rank}, ints))
	same(ints[0], j.rank)
	ints[0] = 1
	ok(b.ExscanExscanInto(ints, ints))
	same(ints[0], j.rank)
}
