package blackbox_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

func window[T any](t *testing.T, c *mpi.Comm, n int) *mpi.Window[T] {
	t.Helper()
	w, err := mpi.NewWindow[T](c, n)
	ok(t, err)
	return w
}

func TestPutAndGet(t *testing.T) {
	everywhere(t, 3, func(t *testing.T, world *mpi.Comm) {
		c, err := world.Split(0, -world.Rank())
		ok(t, err)
		me, next, previous := c.Rank(), (c.Rank()+1)%3, (c.Rank()+2)%3
		for _, n := range []int{0, 1, 1000, 300_003} {
			w := window[byte](t, c, n+me)
			ok(t, w.Fence())
			ok(t, w.Put(pattern(n, me), next, next))
			ok(t, w.Put(pattern(9, 0), mpi.ProcNull, 77))
			ok(t, w.Fence())
			equal(t, slices.Equal(w.Local()[me:], pattern(n, previous)), true, "what was put")
			got := make([]byte, n)
			ok(t, w.RLock(previous))
			ok(t, w.Get(got, previous, previous))
			ok(t, w.Unlock(previous))
			equal(t, slices.Equal(got, pattern(n, next)), true, "what was got")
			equal(t, len(w.Shared(next)), n+next, "the length of the next rank's part")
			ok(t, w.Free())
			ok(t, w.Free())
			equal(t, w.Local(), nil, "Local after Free")
		}
	})
}

// count has each rank add one to neighbouring elements in every atomic way, from two goroutines.
func count[T comparable](t *testing.T, c *mpi.Comm, one T, builtin mpi.Op, add func(a, b T) T) {
	const laps, goroutines, ways = 3, 2, 6
	w, users := window[T](t, c, 3), mpi.NewOp("add", add)
	ok(t, w.LockAll())
	var wg sync.WaitGroup
	for range goroutines {
		wg.Go(func() {
			for range laps {
				for _, op := range []mpi.Op{builtin, users} {
					ok(t, w.Accumulate([]T{one, one}, op, 0, 0))
					ok(t, w.GetAccumulate([]T{one, one}, make([]T, 2), op, 0, 0))
				}
				for i := range 2 {
					seen, err := w.FetchAndOp(one, builtin, 0, i)
					for swapped := false; err == nil && !swapped; {
						old := seen
						seen, err = w.CompareAndSwap(old, add(old, one), 0, i)
						swapped = seen == old
					}
					ok(t, err)
				}
			}
		})
	}
	wg.Wait()
	ok(t, w.FlushAll())
	ok(t, c.Barrier())
	var zero, want T
	for range laps * goroutines * ways * c.Size() {
		want = add(want, one)
	}
	got := make([]T, 3)
	ok(t, w.GetAccumulate(nil, got, mpi.NoOp, 0, 0))
	ok(t, w.UnlockAll())
	equal(t, got, []T{want, want, zero}, "the counters")
	ok(t, w.Free())
}

func sum[T int8 | uint16 | int32 | int64 | float32 | float64 | complex128](a, b T) T { return a + b }

func TestAtomics(t *testing.T) {
	type padded struct {
		A int8
		B int32
	}
	everywhere(t, 3, func(t *testing.T, c *mpi.Comm) {
		count(t, c, 1, mpi.Sum, sum[int8])
		count(t, c, 1, mpi.Sum, sum[uint16])
		count(t, c, -1, mpi.Sum, sum[int32])
		count(t, c, 1, mpi.Sum, sum[int64])
		count(t, c, 1, mpi.Sum, sum[float32])
		count(t, c, 1, mpi.Sum, sum[float64])
		count(t, c, 1+2i, mpi.Sum, sum[complex128])
		count(t, c, [3]int8{1, 2, 3}, mpi.Sum, func(a, b [3]int8) [3]int8 { return [3]int8{a[0] + b[0], a[1] + b[1], a[2] + b[2]} })
		add := func(a, b padded) padded { return padded{a.A + b.A, a.B + b.B} }
		count(t, c, padded{1, 2}, mpi.NewOp("add", add), add)
	})
}

func TestAccumulationsKeepTheirOrder(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		w := window[int](t, c, 1)
		ok(t, w.Fence())
		ok(t, w.Accumulate([]int{5}, mpi.Replace, 1-c.Rank(), 0))
		ok(t, w.Accumulate([]int{3}, mpi.Prod, 1-c.Rank(), 0))
		old, err := w.FetchAndOp(9, mpi.Min, 1-c.Rank(), 0)
		ok(t, err)
		ok(t, w.Fence())
		equal(t, []int{old, w.Local()[0]}, []int{15, 9}, "the values before and after Min")
	})
}

func TestLocksExclude(t *testing.T) {
	const laps = 15
	everywhere(t, 4, func(t *testing.T, c *mpi.Comm) {
		w, pair := window[int](t, c, 2), make([]int, 2)
		for range laps {
			ok(t, w.Lock(1))
			ok(t, w.Get(pair, 1, 0))
			ok(t, w.Flush(1))
			ok(t, w.Put([]int{pair[0] + 1}, 1, 0))
			ok(t, w.Put([]int{pair[1] + 1}, 1, 1))
			ok(t, w.Unlock(1))
			ok(t, w.LockAll())
			ok(t, w.Get(pair, 1, 0))
			ok(t, w.UnlockAll())
			equal(t, pair[0], pair[1], "a pair that is only written together")
		}
		if ok(t, c.Barrier()); c.Rank() == 1 {
			equal(t, w.Local(), []int{4 * laps, 4 * laps}, "the counters")
		}
	})
}

func TestReaderPassesAWriterThatWaitsForIt(t *testing.T) {
	everywhere(t, 3, func(t *testing.T, c *mpi.Comm) {
		w := window[int](t, c, 1)
		if c.Rank() == 0 {
			ok(t, w.RLock(0))
		}
		ok(t, c.Barrier())
		switch c.Rank() {
		case 0:
			ok(t, errOf(c.Recv(new(int), 2, 0)))
		case 1:
			ok(t, w.Lock(0))
		case 2:
			time.Sleep(5 * time.Millisecond)
			ok(t, w.RLock(0))
			ok(t, c.Send(0, 0, 0))
		}
		ok(t, w.Unlock(0))
	})
}

func TestTargetNeedNotCall(t *testing.T) {
	var done atomic.Bool
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		done.Store(false)
		w := window[int](t, c, 1)
		if c.Rank() == 0 {
			ok(t, w.Lock(1))
			ok(t, w.Put([]int{7}, 1, 0))
			ok(t, w.Unlock(1))
			done.Store(true)
		}
		for !done.Load() {
			time.Sleep(time.Millisecond)
		}
		ok(t, w.Free())
	})
}

func TestWindowMisuse(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		is(t, errOf(mpi.NewWindow[string](c, 1)), mpi.ErrBuffer, "a window of strings")
		is(t, errOf(mpi.NewWindow[int](c, -c.Rank())), mpi.ErrArgument, "a negative length on one rank")
		is(t, errOf(mpi.NewWindow[int](nil, 1)), mpi.ErrArgument, "a nil communicator")
		if c.Rank() == 0 {
			is(t, errOf(mpi.NewWindow[int64](c, 1)), mpi.ErrType, "another type")
		} else {
			is(t, errOf(mpi.NewWindow[float64](c, 1)), mpi.ErrType, "another type")
		}
		is(t, (*mpi.Window[int])(nil).Put(nil, 0, 0), mpi.ErrArgument, "a nil window")
		is(t, c.Allreduce(1, new(int), mpi.Replace), mpi.ErrArgument, "Replace in a reduction")

		w, one, other := window[float64](t, c, 4), []float64{1}, 1-c.Rank()
		is(t, w.Put(one, other, 0), mpi.ErrEpoch, "no epoch")
		is(t, w.Flush(other), mpi.ErrEpoch, "Flush with no epoch")
		is(t, w.Unlock(other), mpi.ErrEpoch, "no lock")
		ok(t, w.Fence())
		ok(t, w.RLock(other))
		is(t, w.Get(one, c.Rank(), 0), mpi.ErrEpoch, "another target")
		is(t, w.Lock(other), mpi.ErrEpoch, "a second lock")
		is(t, w.LockAll(), mpi.ErrEpoch, "LockAll beside a lock")
		is(t, w.UnlockAll(), mpi.ErrEpoch, "no LockAll")
		is(t, w.Fence(), mpi.ErrEpoch, "Fence with a lock")
		is(t, w.Free(), mpi.ErrEpoch, "Free with a lock")
		for _, offset := range []int{-1, 4, int(^uint(0) >> 1)} {
			is(t, w.Put(one, other, offset), mpi.ErrArgument, "an offset out of range")
			is(t, errOf(w.FetchAndOp(1, mpi.Sum, other, offset)), mpi.ErrArgument, "an offset out of range")
		}
		is(t, w.Get(make([]float64, 5), other, 0), mpi.ErrArgument, "too many elements")
		is(t, w.Put(one, 2, 0), mpi.ErrArgument, "a target out of range")
		is(t, w.Accumulate(one, mpi.BitOr, other, 0), mpi.ErrArgument, "an Op that does not suit")
		is(t, w.Accumulate(one, mpi.Op{}, other, 0), mpi.ErrArgument, "the zero Op")
		is(t, w.GetAccumulate(one, nil, mpi.Sum, other, 0), mpi.ErrArgument, "unequal lengths")
		ok(t, w.Unlock(other))
		is(t, w.Put(one, other, 0), mpi.ErrEpoch, "after Unlock")
		ok(t, w.Fence())
		ok(t, w.Put(one, other, 0)) // @put
		is(t, w.Lock(other), mpi.ErrEpoch, "a lock in a fence's epoch")
		err := w.Free()
		is(t, err, mpi.ErrEpoch, "Free with an access")
		matches(t, err.Error(), "Window.Put at "+testkit.Line("put"))
		ok(t, w.Fence())
		ok(t, w.Free())
		is(t, w.Put(one, other, 0), mpi.ErrClosed, "after Free")
	})
}

func TestWindowCallsFollowTheContext(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		w := window[int](t, c.WithContext(ctx), 1)
		if c.Rank() == 0 {
			ok(t, w.Lock(0))
		}
		if ok(t, c.Barrier()); c.Rank() == 1 {
			time.AfterFunc(time.Millisecond, cancel)
			is(t, w.Lock(0), context.Canceled, "a lock that is held")
		}
		if ok(t, c.Barrier()); c.Rank() == 0 {
			ok(t, w.Unlock(0))
			ok(t, w.Lock(0))
			ok(t, w.Unlock(0))
		}
	})
}

func TestPictureOfWindowWaits(t *testing.T) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		config.Delay = 50 * time.Millisecond
		out := config.Run(3, func(c *mpi.Comm) error {
			w, other := window[int](t, c, 1), window[int](t, c, 1)
			if c.Rank() == 2 {
				ok(t, w.Lock(0))
			}
			if ok(t, c.Barrier()); c.Rank() == 1 {
				return w.Lock(0) // @lock
			}
			return other.Fence() // @fence
		})
		matches(t, out.Deadlock, "rank 1: Window.Lock at "+testkit.Line("lock"), "rank 2 to unlock target 0",
			"ranks 0, 2: Window.Fence at "+testkit.Line("fence"))
	})
}

func TestFinalizeNamesALockThatIsHeld(t *testing.T) {
	out := inprocess.Config{}.Run(1, func(c *mpi.Comm) error {
		return window[int](t, c, 1).Lock(0) // @held
	})
	matches(t, out.String(), "the lock of Window.Lock at "+testkit.Line("held")+".* is still held")
}

func TestWindowsAllocateNothing(t *testing.T) {
	inprocess.Config{}.Test(t, 1, func(c *mpi.Comm) error {
		w, one := window[int](t, c, 1), []int{1}
		ok(t, w.LockAll())
		equal(t, testing.AllocsPerRun(100, func() {
			ok(t, w.Put(one, 0, 0))
			ok(t, w.Flush(0))
			ok(t, errOf(w.FetchAndOp(1, mpi.Sum, 0, 0)))
			ok(t, errOf(w.CompareAndSwap(2, 3, 0, 0)))
		}), 0, "allocations")
		return w.UnlockAll()
	})
}

func TestMoreThanMayBeUnacknowledged(t *testing.T) {
	const n = large
	inprocess.Config{Transports: "tcp"}.Test(t, 2, func(c *mpi.Comm) error {
		w, src, got := window[int64](t, c, n), slices.Repeat([]int64{3}, n), make([]int64, n)
		ok(t, w.Fence())
		ok(t, w.GetAccumulate(src, got, mpi.Replace, 1-c.Rank(), 0))
		ok(t, w.Fence())
		equal(t, slices.Equal(w.Local(), src), true, "the new values")
		equal(t, slices.Max(got), 0, "the old values")
		return w.Free()
	})
}

// Some rounds are met at once, and in others a rank is late.
func TestFencesKeepRanksInStep(t *testing.T) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		config.Test(t, 2, func(c *mpi.Comm) error {
			w := window[int](t, c, 2)
			ok(t, w.Fence())
			for round := range 300 {
				if round%50 == c.Rank() {
					time.Sleep(100 * time.Microsecond)
				}
				ok(t, w.Put([]int{round}, 1-c.Rank(), round%2))
				ok(t, w.Fence())
				equal(t, w.Local()[round%2], round, "what was put")
			}
			if c.Rank() == 0 {
				is(t, w.Fence(), mpi.ErrMismatch, "a Fence that meets a Free")
			} else {
				is(t, w.Free(), mpi.ErrMismatch, "a Free that meets a Fence")
			}
			return nil
		})
	})
}
