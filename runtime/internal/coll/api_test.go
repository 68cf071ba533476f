package coll_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func TestKindsOfBuffer(t *testing.T) {
	ranks(3).test(t, func(c *mpi.Comm) error {
		me := c.Rank()
		text, when, kept := fmt.Sprint("from ", me), time.Unix(int64(me), 0).UTC(), []int{me, me}
		var onStack [3]int
		var points mpi.Uneven[[2]int]
		var letters string
		got, err := mpi.BcastValue(c, kept, 2)
		return errors.Join(
			err, same(got, "[2 2]"), same(kept, []int{me, me}),
			c.Bcast(&text, 1), same(text, "from 1"),
			c.Bcast(&when, 2), same(when.Unix(), 2),
			c.Allgather(me, &onStack), same(onStack, "[0 1 2]"),
			c.Allreduce(&onStack, &onStack, mpi.Sum), same(onStack, "[0 3 6]"),
			c.Allgatherv(make([][2]int, me), &points, nil), same(len(points.Data), 3), same(points.Counts, "[0 2 4]"),
			c.Allgatherv("abc"[me:], &letters, nil), same(letters, "abcbcc"),
			c.Allgather([]struct{}{{}}, new([]struct{})),
		)
	})
}

func TestLocations(t *testing.T) {
	ranks(5).test(t, func(c *mpi.Comm) error {
		mine := mpi.Loc[float32]{Value: []float32{3, 1, 9, 1, 9}[c.Rank()], Rank: c.Rank()}
		least, err1 := mpi.AllreduceValue(c, mine, mpi.MinLoc)
		most, err2 := mpi.AllreduceValue(c, mine, mpi.MaxLoc)
		return errors.Join(err1, err2, same(least, "{1 1}"), same(most, "{9 2}"))
	})
}

func TestAgree(t *testing.T) {
	ranks(4).test(t, func(c *mpi.Comm) error {
		err := c.Agree([]error{nil, nil, io.EOF, io.ErrClosedPipe}[c.Rank()])
		if got, ok := err.(*mpi.RankError); !ok || *got != (mpi.RankError{Rank: 2, Message: "EOF"}) || errors.Is(err, io.EOF) {
			return fmt.Errorf("got %#v", err)
		}
		return c.Agree(nil)
	})
}

func TestSplit(t *testing.T) {
	ranks(6).test(t, func(c *mpi.Comm) error {
		part, err := c.Split([]int{7, mpi.Undefined, 7, math.MaxInt, 7, 7}[c.Rank()], []int{math.MaxInt, 0, 5, 0, math.MinInt, 5}[c.Rank()])
		if err != nil || c.Rank() == 1 {
			return errors.Join(err, same(part == nil, true))
		}
		var members []int
		want := "[4 2 5 0]"
		if c.Rank() == 3 {
			want = "[3]"
		}
		return errors.Join(part.Allgather(c.Rank(), &members), same(members, want))
	})
}

func TestDupKeepsMessagesApart(t *testing.T) {
	ranks(2).test(t, func(c *mpi.Comm) error {
		a, err1 := c.Dup()
		b, err2 := a.Dup()
		peer, got := 1-c.Rank(), make([]int, 3)
		return errors.Join(err1, err2,
			mpi.WaitAll(c.Isend(0, peer, 0), a.Isend(1, peer, 0), b.Isend(2, peer, 0),
				b.Irecv(got[2:], mpi.AnySource, mpi.AnyTag), a.Irecv(got[1:2], mpi.AnySource, mpi.AnyTag), c.Irecv(got[:1], peer, 0)),
			same(got, "[0 1 2]"))
	})
}

func TestDims(t *testing.T) {
	for _, test := range []struct {
		size int
		dims []int
		want string
	}{
		{1, nil, "[]"}, {1, []int{0, 0}, "[1 1]"}, {7, []int{0, 0}, "[7 1]"}, {12, []int{0, 0}, "[4 3]"},
		{12, []int{0, 2, 0}, "[3 2 2]"}, {72, []int{0, 0}, "[9 8]"}, {360, []int{0, 0, 0}, "[9 8 5]"},
		{6, []int{2, 3}, "[2 3]"}, {6, []int{0, 0, 0, 0}, "[3 2 1 1]"}, {1 << 30, make([]int, 6), "[32 32 32 32 32 32]"},
	} {
		got, err := mpi.Dims(test.size, test.dims...)
		if err := errors.Join(err, same(got, test.want)); err != nil {
			t.Error(err)
		}
	}
	for size, dims := range map[int][]int{0: {0}, 2: nil, 6: {4, 0}, 8: {2, 2}, 9: {-3, -3}} {
		if err := expect(errOf(mpi.Dims(size, dims...)), mpi.ErrArgument); err != nil {
			t.Error(size, dims, err)
		}
	}
}

func TestCart(t *testing.T) {
	ranks(6).test(t, func(c *mpi.Comm) error {
		grid, err := c.Cart([]int{2, 3}, []bool{false, true})
		if err != nil {
			return err
		}
		row, err := grid.Sub(false, true)
		if err != nil {
			return err
		}
		me, y, x := c.Rank(), c.Rank()/3, c.Rank()%3
		up, down, err1 := grid.Shift(0, 1)
		left, right, err2 := grid.Shift(1, math.MaxInt) // one more than a multiple of 3
		last, err3 := grid.CoordsOf(5)
		wrapped, err4 := grid.RankAt(1, -4)
		beyond, err5 := grid.RankAt(2, 0)
		var mates []int
		return errors.Join(err1, err2, err3, err4, err5,
			same(grid.Coords(), []int{y, x}), same(last, "[1 2]"), same(wrapped, 5), same(beyond, mpi.ProcNull),
			same([]int{up, down}, [][]int{{mpi.ProcNull, me + 3}, {me - 3, mpi.ProcNull}}[y]),
			same([]int{left, right}, []int{3*y + (x+2)%3, 3*y + (x+1)%3}),
			same(row.Dims(), "[3]"), same(row.Periodic(), "[true]"), same(row.Rank(), x),
			row.Allgather(me, &mates), same(mates, []int{3 * y, 3*y + 1, 3*y + 2}),
			expect(errOf(c.Cart([]int{2, 2}, nil)), mpi.ErrArgument, "does not have 6 ranks"),
			expect(errOf(c.Cart([]int{6}, []bool{true, true})), mpi.ErrArgument),
			expect(errOf(grid.CoordsOf(6)), mpi.ErrArgument),
			expect(errOf(grid.RankAt(0)), mpi.ErrArgument),
			expect(errOf(grid.Sub(true)), mpi.ErrArgument),
		)
	})
}

func TestSplitHost(t *testing.T) {
	job{hosts: []int{0, 1, 0, 2, 1}}.test(t, func(c *mpi.Comm) error {
		host, err := c.SplitHost()
		var members []int
		return errors.Join(err, host.Allgather(c.Rank(), &members), same(members, [][]int{{0, 2}, {1, 4}, {0, 2}, {3}, {1, 4}}[c.Rank()]))
	})
}
