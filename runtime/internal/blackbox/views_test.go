package blackbox_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/race"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// counting returns first, first+1 and so on.
func counting(n, first int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = first + i
	}
	return s
}

// randomBlock returns a block of a random array, and the indexes of its elements.
func randomBlock(random *rand.Rand) (shape, start, size, indexes []int) {
	indexes = []int{0}
	for range 1 + random.IntN(4) {
		n := 1 + random.IntN(5)
		from := random.IntN(n) * random.IntN(2)
		count := n - from - random.IntN(n-from)*random.IntN(2)
		shape, start, size = append(shape, n), append(start, from), append(size, count)
		var inner []int
		for _, outer := range indexes {
			inner = append(inner, counting(count, outer*n+from)...)
		}
		indexes = inner
	}
	return shape, start, size, indexes
}

func TestViewsSelectTheirElements(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		data, random := counting(625, 0), rand.New(rand.NewPCG(1, 2))
		check := func(view *mpi.View[int], want ...int) {
			t.Helper()
			got := []int{}
			ok(t, errOf(c.Sendrecv(view, 0, 0, &got, 0, 0)))
			equal(t, got, append([]int{}, want...), "the view's elements")
		}
		check(mpi.Strided(data[1:], 3, 2, 5), 1, 2, 6, 7, 11, 12)
		check(mpi.Strided(data[:4], 3, 2, 1), 0, 1, 1, 2, 2, 3)
		check(mpi.Strided(data, 2, 1, 0), 0, 0)
		check(mpi.Strided(data[:2], 1, 2, -7), 0, 1)
		check(mpi.Strided(data[:0], 0, 9, 9))
		check(mpi.Indexed(data, []int{7, 3, 4, 3}), 7, 3, 4, 3)
		check(mpi.Indexed(data, []int{1, 0}), 1, 0)
		check(mpi.Block(data, []int{4, 4}, []int{4, 0}, []int{0, 4}))
		check(new(mpi.View[int]))
		for range 500 {
			shape, start, size, indexes := randomBlock(random)
			check(mpi.Block(data, shape, start, size), indexes...)
		}
		return nil
	})
}

func TestBadViews(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		data := make([]int, 12)
		for _, view := range []any{
			mpi.Strided(data, 3, 3, 5), mpi.Strided(data, 1, 13, 1), mpi.Strided(data, 2, 1, -1), mpi.Strided(data, -1, 1, 1),
			mpi.Strided(data, math.MaxInt, 1, 2), mpi.Strided(data, math.MaxInt, 2, 0), mpi.Strided(data, 3, 1, math.MaxInt),
			mpi.Indexed(data, []int{12}), mpi.Indexed(data, []int{-1}),
			mpi.Block(data, []int{3, 4}, []int{1, 1}, []int{2, 4}), mpi.Block(data, []int{4, 4}, []int{0, 0}, []int{1, 1}),
			mpi.Block(data, []int{3, 4}, []int{0}, []int{1, 1}), mpi.Block(data, nil, nil, nil),
			mpi.Block(data, []int{0, 4}, []int{0, 0}, []int{0, 5}), mpi.Block(data, []int{math.MaxInt, 4}, []int{0, 0}, []int{1, 1}),
			mpi.Indexed([]string{""}, []int{0}), (*mpi.View[int])(nil),
		} {
			is(t, c.Send(view, mpi.ProcNull, 0), mpi.ErrBuffer, "sending a bad view")
			is(t, errOf(c.Recv(view, mpi.ProcNull, 0)), mpi.ErrBuffer, "receiving into a bad view")
			is(t, c.Bcast(view, 0), mpi.ErrBuffer, "broadcasting a bad view")
		}
		twice, made := mpi.Indexed(data, []int{1, 5, 1}), testkit.Line("indexed") // @indexed
		matches(t, errOf(c.Recv(twice, 0, 0)).Error(), "Indexed at "+made+" would receive twice")
		is(t, errOf(c.Recv(mpi.Strided(data, 2, 2, 1), 0, 0)), mpi.ErrBuffer, "receiving into overlapping runs")
		return nil
	})
}

func TestViewsInMessages(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		for _, n := range []int{3, large / 8} {
			out, in, want := counting(2*n, 1), make([]int, 3*n+3), make([]int, 3*n+3)
			status, err := transfer(c, mpi.Strided(out, n, 1, 2), mpi.Strided(in, n+1, 1, 3))
			if ok(t, err); c.Rank() == 1 {
				for i := range n {
					want[3*i] = out[2*i]
				}
				equal(t, status.Count, n, "the count")
				equal(t, slices.Equal(in, want), true, "a message that is shorter than its view arrived whole")
			}
		}
		if _, err := transfer(c, counting(3, 0), mpi.Strided(make([]int, 9), 2, 1, 2)); c.Rank() == 1 {
			is(t, err, mpi.ErrTruncated, "a long message")
		}
	})
}

func TestOnlyAViewsElementsAreInFlight(t *testing.T) {
	everywhere(t, 1, func(t *testing.T, c *mpi.Comm) {
		grid := counting(16, 0)
		column := func(i int) *mpi.View[int] { return mpi.Strided(grid[i:], 4, 1, 4) }
		recv, at := c.Irecv(column(0), 0, 0), testkit.Line("irecv") // @irecv
		matches(t, errOf(c.Irecv(grid[3:5], 0, 1).Wait()).Error(), "overlaps the receive buffer of Irecv at "+at)
		is(t, c.Send(grid[8:9], 0, 1), mpi.ErrBuffer, "sending an element that is being received")
		if !race.Enabled { // the view is read before it is refused
			is(t, c.Bcast(mpi.Indexed(grid, []int{1, 12}), 0), mpi.ErrBuffer, "a collective on such an element")
		}
		ok(t, c.Allreduce(column(1), column(1), mpi.Sum))
		send := c.Issend(column(3), 0, 0)
		grid[5] = -1
		ok(t, mpi.WaitAll(recv, send))
		equal(t, grid, []int{3, 1, 2, 3, 7, -1, 6, 7, 11, 9, 10, 11, 15, 13, 14, 15}, "the grid")
	})
}

// Each collective must do with views what it does with slices, and leave the gaps alone.
func TestViewsInCollectives(t *testing.T) {
	const p = 3
	everywhere(t, p, func(t *testing.T, c *mpi.Comm) {
		for _, n := range []int{2, 3000} {
			counts := []int{n, n, n}
			for _, call := range []struct {
				name       string
				send, recv int
				run        func(send, recv any) error
			}{
				{"Bcast", 0, n, func(_, r any) error { return c.Bcast(r, 1) }},
				{"Reduce", n, n, func(s, r any) error { return c.Reduce(s, r, mpi.Sum, 1) }},
				{"Allreduce in place", 0, n, func(_, r any) error { return c.Allreduce(r, r, mpi.Sum) }},
				{"Iallreduce", n, n, func(s, r any) error { return errOf(c.Iallreduce(s, r, mpi.Max).Wait()) }},
				{"Exscan", n, n, func(s, r any) error { return c.Exscan(s, r, mpi.Sum) }},
				{"ReduceScatter", p * n, n, func(s, r any) error { return c.ReduceScatter(s, r, mpi.Sum) }},
				{"ReduceScatter in place", 0, p * n, func(_, r any) error { return c.ReduceScatter(r, r, mpi.Sum) }},
				{"Gather", n, p * n, func(s, r any) error { return c.Gather(s, r, 2) }},
				{"Scatter", p * n, n, func(s, r any) error { return c.Scatter(s, r, 2) }},
				{"Alltoall", p * n, p * n, func(s, r any) error { return c.Alltoall(s, r) }},
				{"Allgatherv", n, p * n, func(s, r any) error { return c.Allgatherv(s, r, counts) }},
				{"Scatterv", p * n, n, func(s, r any) error { return c.Scatterv(s, counts, r, 0) }},
			} {
				// The two views interleave in one array.
				send, recv := counting(call.send, 100*c.Rank()), counting(call.recv, -7*c.Rank())
				array := func() []int {
					all := slices.Repeat([]int{99}, 3*p*n)
					for i, v := range send {
						all[3*i] = v
					}
					for i, v := range recv {
						all[3*i+1] = v
					}
					return all
				}
				got := array()
				ok(t, call.run(mpi.Strided(got, len(send), 1, 3), mpi.Strided(got[1:], len(recv), 1, 3)))
				ok(t, call.run(send, recv))
				equal(t, slices.Equal(got, array()), true, call.name+" gives the same with views")
			}
		}
	})
}
