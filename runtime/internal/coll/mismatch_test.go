package coll_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

type call = func(c *mpi.Comm) error

func TestMismatches(t *testing.T) {
	first, second := mpi.NewOp("first", func(a, _ int) int { return a }), mpi.NewOp("second", func(_, b int) int { return b })
	const large = 1 << 17
	// Rank 2 makes the second call of each pair.
	for _, test := range []struct {
		most, odd            call
		mostLine, oddLine    string
		about, sides, others string
		also                 error
	}{{
		func(c *mpi.Comm) error { return c.BarrierTag("step") },   // @most
		func(c *mpi.Comm) error { return c.BarrierTag("stép\n") }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "the barrier's tag", `BarrierTag("step")`, `BarrierTag("stép\n")`, nil,
	}, {
		func(c *mpi.Comm) error { return c.Barrier() },        // @most
		func(c *mpi.Comm) error { return wait(c.Ibarrier()) }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "which collective comes next", "Barrier", "Ibarrier", nil,
	}, {
		func(c *mpi.Comm) error { return c.Allreduce(make([]int, large), new([]int), mpi.Sum) }, // @most
		func(c *mpi.Comm) error { return c.Barrier() },                                          // @odd
		testkit.Line("most"), testkit.Line("odd"), "which collective comes next", "Allreduce(131072 x int, Sum)", "Barrier", nil,
	}, {
		func(c *mpi.Comm) error { return errOf(c.Dup()) },          // @most
		func(c *mpi.Comm) error { return c.Bcast(new(uint64), 0) }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "which collective comes next", "Dup", "Bcast(1 x uint64, root 0)", nil,
	}, {
		func(c *mpi.Comm) error { return c.Agree(nil) },                             // @most
		func(c *mpi.Comm) error { return errOf(mpi.AllreduceValue(c, 1, mpi.Min)) }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "which collective comes next", "Agree", "AllreduceValue(1 x int, Min)", nil,
	}, {
		func(c *mpi.Comm) error { return c.Bcast(new(int), 0) }, // @most
		func(c *mpi.Comm) error { return c.Bcast(new(int), 2) }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "the root", "Bcast(1 x int, root 0)", "Bcast(1 x int, root 2)", nil,
	}, {
		func(c *mpi.Comm) error { return c.Scan(1, new(int), first) },  // @most
		func(c *mpi.Comm) error { return c.Scan(1, new(int), second) }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "the operation", `Scan(1 x int, NewOp("first"))`, `Scan(1 x int, NewOp("second"))`, nil,
	}, {
		func(c *mpi.Comm) error { return c.Allgatherv(1, new([]int), nil) },          // @most
		func(c *mpi.Comm) error { return c.Allgatherv(int64(1), new([]int64), nil) }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "the element type", "Allgatherv(int)", "Allgatherv(int64)", mpi.ErrType,
	}, {
		func(c *mpi.Comm) error { return c.Bcast(make([]byte, large), 0) }, // @most
		func(c *mpi.Comm) error { return c.Bcast(make([]byte, 7), 0) },     // @odd
		testkit.Line("most"), testkit.Line("odd"), "the length", "Bcast(131072 x uint8, root 0)", "Bcast(7 x uint8, root 0)", mpi.ErrTruncated,
	}, {
		func(c *mpi.Comm) error { return errOf(c.Cart([]int{5, 1}, nil)) }, // @most
		func(c *mpi.Comm) error { return errOf(c.Cart([]int{1, 5}, nil)) }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "the arguments", "Cart([5 1], [false false])", "Cart([1 5], [false false])", nil,
	}, {
		func(c *mpi.Comm) error { return wrapper(c, "Halo.Step") }, // @most
		func(c *mpi.Comm) error { return wrapper(c, "Halo.Dump") }, // @odd
		testkit.Line("most"), testkit.Line("odd"), "which scope's field comes next", "Halo.BarrierStep", "Halo.BarrierDump", nil,
	}} {
		for _, j := range []job{
			{hosts: make([]int, 5), algorithms: "barrier.doubling"},
			{hosts: make([]int, 5), algorithms: "barrier.tree"},
			{hosts: []int{0, 1, 0, 1, 2}},
		} {
			j.test(t, func(c *mpi.Comm) error {
				do := test.most
				if c.Rank() == 2 {
					do = test.odd
				}
				err := do(c) // @do
				if test.also != nil && !errors.Is(err, test.also) {
					return expect(err, test.also)
				}
				report := fmt.Sprintf("ranks disagree on %s\n    ranks 0-1, 3-4: %s at %s (called from %s",
					test.about, test.sides, test.mostLine, testkit.Line("do"))
				odd := fmt.Sprintf(")\n    rank 2: %s at %s", test.others, test.oddLine)
				return errors.Join(expect(err, mpi.ErrMismatch, report, odd), c.Barrier())
			})
		}
	}
}

func wrapper(c *mpi.Comm, name string) error { return c.Named(name).Barrier() }

func TestMismatchWithFinalize(t *testing.T) {
	at := testkit.Line("barrier")
	results := ranks(3).run(func(c *mpi.Comm) error {
		if c.Rank() == 1 {
			return errors.Join(expect(c.Barrier(), mpi.ErrMismatch), expect(c.Barrier(), mpi.ErrMismatch)) // @barrier
		}
		return nil
	})
	if err := errors.Join(results[1], expect(results[2], mpi.ErrMismatch, "ranks 0, 2: Finalize at", "rank 1: Barrier at "+at)); err != nil {
		t.Error(err)
	}
}

func TestReportOnPartOfTheJobGivesRanksOfTheJob(t *testing.T) {
	ranks(6).test(t, func(c *mpi.Comm) error {
		part, err := c.Split(c.Rank()%2, -c.Rank())
		if err != nil || c.Rank()%2 == 0 {
			return err
		}
		return expect(part.BarrierTag(fmt.Sprint(c.Rank() == 5)), mpi.ErrMismatch,
			`rank 0 (rank 5 of the world): BarrierTag("true")`, `ranks 1-2 (ranks 1, 3 of the world): BarrierTag("false")`)
	})
}

func TestLongReportIsCut(t *testing.T) {
	ranks(20).test(t, func(c *mpi.Comm) error {
		return expect(c.BarrierTag(fmt.Sprint(c.Rank())), mpi.ErrMismatch, "and 8 more different calls")
	})
}

// These faults may lie with one rank, so all must hear of them.
func TestFaultsAreShared(t *testing.T) {
	ints := func(n int) []int { return make([]int, n) }
	triples := mpi.NewOp("first", func(a, _ [3]int) [3]int { return a })
	for _, test := range []struct {
		do   call
		want error
		text string
	}{
		{func(c *mpi.Comm) error { return c.Gather(1, ints(2), 1) }, mpi.ErrTruncated, "has 2 elements, but must have 3"},
		{func(c *mpi.Comm) error { return c.Gather(1, ints(4), 1) }, mpi.ErrMismatch, "has 4 elements, but must have 3"},
		{func(c *mpi.Comm) error { return c.Gather(1, nil, 1) }, mpi.ErrBuffer, "nil is not a buffer"},
		{func(c *mpi.Comm) error { return c.Reduce(1, new(int32), mpi.Sum, 1) }, mpi.ErrType, "holds int32"},
		{func(c *mpi.Comm) error { return c.Scatter(ints(4), ints(1), 1) }, mpi.ErrMismatch, "4 elements do not divide among 3"},
		{func(c *mpi.Comm) error { return c.Scatter(nil, ints(1), 1) }, mpi.ErrBuffer, "nil is not a buffer"},
		{func(c *mpi.Comm) error { return c.Alltoall(ints(4), ints(4)) }, mpi.ErrMismatch, "do not divide"},
		{func(c *mpi.Comm) error { return c.ReduceScatter(ints(4), ints(1), mpi.Sum) }, mpi.ErrMismatch, "do not divide"},
		{func(c *mpi.Comm) error { return c.ReduceScatter([3]int{}, ints(1), triples) }, mpi.ErrMismatch, "combines 3 elements at a time, but each of the 3 ranks would get 1"},
		{func(c *mpi.Comm) error { return c.Exscan(1, nil, mpi.Sum) }, mpi.ErrBuffer, "nil is not a buffer"},
		{func(c *mpi.Comm) error { return c.Gather(mpi.InPlace, ints(3), 1) }, mpi.ErrBuffer, "only the root"},
		{func(c *mpi.Comm) error { return c.Scatter(ints(3), mpi.InPlace, 1) }, mpi.ErrBuffer, "only the root"},
		{func(c *mpi.Comm) error { return c.Allgather(mpi.InPlace, ints(4)) }, mpi.ErrMismatch, "receive buffer's 4 elements do not divide"},
		{func(c *mpi.Comm) error { return c.Allgatherv(mpi.InPlace, ints(2), []int{1, 1, 1}) }, mpi.ErrMismatch, "receive buffer has 2"},
		{func(c *mpi.Comm) error { return c.Allgatherv(mpi.InPlace, new([]int), nil) }, mpi.ErrArgument, "0 counts"},
		{func(c *mpi.Comm) error { return c.Allreduce(mpi.InPlace, ints(1), mpi.Op{}) }, mpi.ErrArgument, "zero Op"},
		{func(c *mpi.Comm) error { return c.Allgather(mpi.InPlace, mpi.InPlace) }, mpi.ErrBuffer, "InPlace stands only"},
		{func(c *mpi.Comm) error { return c.Gatherv(1, ints(3), nil, 1) }, mpi.ErrArgument, "0 counts for 3 ranks"},
		{func(c *mpi.Comm) error { return c.Gatherv(1, ints(3), []int{1, -1, 3}, 1) }, mpi.ErrArgument, "rank 1 is -1"},
		{func(c *mpi.Comm) error { return c.Gatherv(1, ints(3), []int{0, 2, 1}, 1) }, mpi.ErrTruncated, "rank 0 sends 1 elements, but the count for it is 0"},
		{func(c *mpi.Comm) error { return c.Scatterv(ints(3), []int{1, 1, 2}, new([]int), 1) }, mpi.ErrMismatch, "add up to 4"},
		{func(c *mpi.Comm) error { return c.Scatterv(ints(4), []int{1, 1, 2}, ints(1), 1) }, mpi.ErrTruncated, "must have 2"},
		{func(c *mpi.Comm) error { return c.Alltoallv(ints(3), []int{0, 1, 2}, ints(3), []int{1, 1, 1}) }, mpi.ErrMismatch, "the count for it is 1"},
		{func(c *mpi.Comm) error { b := ints(3); return c.Allgather(b[:1], b) }, mpi.ErrBuffer, "overlap"},
		{func(c *mpi.Comm) error { b := ints(1); return c.Allgather(b, &b) }, mpi.ErrBuffer, "overlap"},
		{func(c *mpi.Comm) error { b := ints(1); return c.Allgatherv(b, &b, nil) }, mpi.ErrBuffer, "overlap"},
		{func(c *mpi.Comm) error { b := ints(3); return c.Alltoall(b, b) }, mpi.ErrBuffer, "overlap"},
		{func(c *mpi.Comm) error { var b [3]int; return c.Alltoall(&b, &b) }, mpi.ErrBuffer, "overlap"},
		{func(c *mpi.Comm) error { b := ints(3); return c.Reduce(b[:2], b[1:], mpi.Sum, 1) }, mpi.ErrBuffer, "overlap"},
		{func(c *mpi.Comm) error { return errOf(c.Split(c.Rank()-1, 0)) }, mpi.ErrArgument, "rank 0's color is -1"},
	} {
		ranks(3).test(t, func(c *mpi.Comm) error { return errors.Join(expect(test.do(c), test.want, test.text), c.Barrier()) })
	}
}

// These would be faults on any rank, so the call fails without waiting for the others.
func TestBadArgumentsFailAtOnce(t *testing.T) {
	ranks(2).test(t, func(c *mpi.Comm) error {
		freed, err := c.Dup()
		if err != nil || c.Rank() == 1 {
			return err
		}
		var none *mpi.Comm
		x := new(int)
		return errors.Join(freed.Free(),
			expect(c.Bcast(x, 2), mpi.ErrArgument, "Bcast at "+testkit.Line("bcast"), "root 2 is not one of the ranks 0 to 1"), // @bcast
			expect(wait(c.Igather(x, nil, -1)), mpi.ErrArgument, "Igather at "+testkit.Line("igather"), "root -1"),             // @igather
			expect(c.Bcast(1, 0), mpi.ErrBuffer, "pass a pointer"),
			expect(c.Bcast(&x, 0), mpi.ErrBuffer, "points to a pointer"),
			expect(c.Bcast((*int)(nil), 0), mpi.ErrBuffer, "is nil"),
			expect(c.Allgather(1, new(mpi.Uneven[int])), mpi.ErrBuffer, "an Uneven can only"),
			expect(c.Allreduce(1, nil, mpi.Sum), mpi.ErrBuffer),
			expect(c.Allreduce(1, x, mpi.Op{}), mpi.ErrArgument, "the zero Op"),
			expect(c.Allreduce(1, x, mpi.And), mpi.ErrArgument, "And works on bools, not on int"),
			expect(c.Allreduce(1, x, mpi.MinLoc), mpi.ErrArgument, "Loc values"),
			expect(c.Allreduce(1, x, composeOp), mpi.ErrArgument, "works on uint64"),
			expect(errOf(mpi.AllreduceValue(c, "a", mpi.Max)), mpi.ErrArgument, "strings"),
			expect(c.Alltoallv(1, []int{1}, new([]int), nil), mpi.ErrArgument, "1 counts for 2 ranks"),
			expect(none.Barrier(), mpi.ErrArgument),
			expect(wait(none.Ibarrier()), mpi.ErrArgument),
			expect(none.Agree(errors.New("failed")), mpi.ErrArgument),
			expect(errOf(none.Dup()), mpi.ErrArgument),
			expect(errOf(none.Split(0, 0)), mpi.ErrArgument),
			expect(errOf(none.Cart(nil, nil)), mpi.ErrArgument),
			expect(errOf(mpi.BcastValue(none, 1, 0)), mpi.ErrArgument),
			expect(freed.Barrier(), mpi.ErrClosed),
			expect(wait(freed.Ibarrier()), mpi.ErrClosed),
			expect(errOf(freed.Dup()), mpi.ErrClosed),
		)
	})
}

func TestFailedCallLeavesBuffersAlone(t *testing.T) {
	ranks(4).test(t, func(c *mpi.Comm) error {
		buf := slices.Repeat([]int{7}, 2+c.Rank()/3)
		before := slices.Clone(buf)
		return errors.Join(expect(c.Allreduce(buf, buf, mpi.Sum), mpi.ErrMismatch), same(buf, before))
	})
}

func TestBuffersInFlight(t *testing.T) {
	ranks(2).test(t, func(c *mpi.Comm) error {
		buf := mpi.Alloc[int](4)
		r := c.Iallreduce(buf, buf, mpi.Sum) // @iallreduce
		started := "Iallreduce at " + testkit.Line("iallreduce")
		return errors.Join(
			expect(c.Bcast(buf[3:], 0), mpi.ErrBuffer, started),
			expect(c.Send(buf, c.Rank(), 0), mpi.ErrBuffer, started),
			same(strings.Contains(testkit.PanicOf(func() { mpi.Free(buf) }), started), true),
			wait(r),
			same(testkit.PanicOf(func() { mpi.Free(buf) }), ""),
		)
	})
}

func TestBlockingCallHoldsItsBufferWhileItWaits(t *testing.T) {
	ranks(2).test(t, func(c *mpi.Comm) error {
		buf := make([]int, 1)
		if c.Rank() == 1 {
			return errors.Join(errOf(c.Recv(new(int), 0, 0)), c.Bcast(buf, 0))
		}
		result := make(chan error)
		go func() { result <- c.Bcast(buf, 0) }() // @bcast
		holder := "the send buffer of Bcast at " + testkit.Line("bcast")
		for parked := 0; parked == 0; runtime.Gosched() {
			_, parked = (*comm.Comm)(c).Env().Engine().Counts()
		}
		refused := expect(wait(c.Irecv(buf, 0, 0)), mpi.ErrBuffer, holder)
		return errors.Join(refused, c.Send(1, 1, 0), <-result)
	})
}

func TestStrictModeCatchesChangedSendBuffer(t *testing.T) {
	job{hosts: make([]int, 2), strict: true}.test(t, func(c *mpi.Comm) error {
		send := []int{1}
		r := c.Iallgather(send, new([]int))
		err := c.Barrier()
		send[0]++
		return errors.Join(err, expect(wait(r), mpi.ErrBuffer, "changed"))
	})
}
