package coll_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

func TestNonblockingCallsKeepTheirOrder(t *testing.T) {
	ranks(3).test(t, func(c *mpi.Comm) error {
		sums, want := make([]int, 200), make([]int, 200)
		var requests []*mpi.Request
		for i := range sums {
			if want[i] = 3 * i; i%50 != 49 {
				requests = append(requests, c.Iallreduce(i, &sums[i], mpi.Sum))
			} else if err := c.Allreduce(i, &sums[i], mpi.Sum); err != nil {
				return err
			}
		}
		slices.Reverse(requests)
		requests[0].Cancel()
		return errors.Join(mpi.WaitAll(requests...), same(sums, want))
	})
}

func TestNonblockingCallNeedsNoWaitToProgress(t *testing.T) {
	ranks(4).test(t, func(c *mpi.Comm) error {
		r := c.Iallreduce(make([]int, 1<<16), new([]int), mpi.Sum)
		if c.Rank() == 3 {
			return errors.Join(wait(r), c.Send(1, 0, 0), c.Send(1, 1, 0), c.Send(1, 2, 0))
		}
		return errors.Join(errOf(c.Recv(new(int), 3, 0)), wait(r))
	})
}

func TestTwoGoroutinesOnOneCommunicator(t *testing.T) {
	ranks(2).test(t, func(c *mpi.Comm) error {
		if c.Rank() == 1 {
			return errors.Join(errOf(c.Recv(new(int), 0, 0)), c.Barrier())
		}
		results := make(chan error)
		for range 2 {
			go func() { results <- c.Barrier() }() // @barrier
		}
		refused := expect(<-results, mpi.ErrMismatch, "another goroutine is in the collective at "+testkit.Line("barrier"))
		return errors.Join(refused, c.Send(1, 1, 0), <-results)
	})
}

func TestGoroutinesWithTheirOwnCommunicators(t *testing.T) {
	ranks(3).test(t, func(c *mpi.Comm) error {
		var wg sync.WaitGroup
		results := make([]error, 4)
		for i := range results {
			own, err := c.Dup()
			if err != nil {
				return err
			}
			wg.Go(func() {
				again, err := own.Split(0, 0)
				if results[i] = err; err == nil {
					results[i] = compare(again, everything, i, 400)
				}
			})
		}
		wg.Wait()
		return errors.Join(results...)
	})
}

func TestInterruptionReachesEveryRank(t *testing.T) {
	for _, algorithm := range []string{"barrier.tree", "barrier.doubling"} {
		job{hosts: make([]int, 6), algorithms: algorithm}.test(t, func(c *mpi.Comm) error {
			view, want := c, "another rank's collective was interrupted"
			if c.Rank() == 4 {
				ctx, cancel := context.WithTimeout(context.Background(), 0)
				defer cancel()
				view, want = c.WithContext(ctx), ""
			}
			return errors.Join(expect(view.Barrier(), context.DeadlineExceeded, want), // @call
				expect(c.Barrier(), mpi.ErrMismatch, "out of step since Barrier at "+testkit.Line("call")))
		})
	}
}

func TestDeadlineEndsWaitForAbsentRank(t *testing.T) {
	ranks(5).test(t, func(c *mpi.Comm) error {
		dup, err := c.Dup()
		if err == nil && c.Rank() != 3 {
			ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
			defer cancel()
			err = expect(wait(dup.WithContext(ctx).Ibarrier()), context.DeadlineExceeded)
		}
		return errors.Join(err, c.Barrier())
	})
}

// The operation cancels its own collective, between two long messages.
func TestInterruptionWhileDataMoves(t *testing.T) {
	ranks(4).test(t, func(c *mpi.Comm) error {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		op := mpi.NewOp("cancel", func(a, b int) int {
			if c.Rank() == 1 {
				cancel()
			}
			return a + b
		})
		buf := make([]int, 1<<17)
		err := c.WithContext(ctx).Allreduce(buf, buf, op)
		clear(buf) // for the race detector
		return expect(err, context.Canceled)
	})
}

func TestContextEndsCallThatIsQueued(t *testing.T) {
	ranks(2).test(t, func(c *mpi.Comm) error {
		if c.Rank() == 1 {
			return errors.Join(errOf(c.Recv(new(int), 0, 0)), wait(c.Ibarrier()), expect(wait(c.Ibarrier()), context.Canceled))
		}
		ctx, cancel := context.WithCancel(context.Background())
		first, second, third := c.Ibarrier(), c.WithContext(ctx).Ibarrier(), c.Ibarrier()
		cancel()
		return errors.Join(expect(wait(second), context.Canceled), expect(c.Barrier(), mpi.ErrMismatch),
			c.Send(1, 1, 0), wait(first), expect(wait(third), mpi.ErrMismatch))
	})
}

func TestPanicInOperationEndsTheCommunicator(t *testing.T) {
	op := mpi.NewOp("panic", func(a, b int) int { panic("oops") })
	ranks(2).test(t, func(c *mpi.Comm) error {
		buf := mpi.Alloc[int](1)
		return errors.Join(same(testkit.PanicOf(func() { c.Allreduce(buf, buf, op) }), "oops"), // @allreduce
			expect(c.Barrier(), mpi.ErrMismatch, "Allreduce at "+testkit.Line("allreduce"), "panicked"),
			same(testkit.PanicOf(func() { mpi.Free(buf) }), ""))
	})
}

func TestPanicInANonblockingCollectiveReachesItsWait(t *testing.T) {
	op, at := mpi.NewOp("panic", func(a, b int) int { panic("oops") }), testkit.Line("op") // @op
	ranks(2).test(t, func(c *mpi.Comm) error {
		buf := mpi.Alloc[int](1)
		first, second := c.Iallreduce(buf, buf, op), c.Ibarrier()
		if err := expect(wait(second), mpi.ErrMismatch, "panicked"); err != nil {
			return err
		}
		text := testkit.PanicOf(func() { first.Wait() })
		return errors.Join(same(strings.HasPrefix(text, "oops") && strings.Contains(text, at), true),
			same(wait(first) != nil, true), same(testkit.PanicOf(func() { mpi.Free(buf) }), ""))
	})
}

func TestRanksFollowRankZerosAlgorithms(t *testing.T) {
	job{hosts: make([]int, 4), algorithms: "barrier.doubling", algorithmsOfRank0: "barrier.tree"}.test(t, (*mpi.Comm).Barrier)
}
