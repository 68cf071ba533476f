package scope_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestRecvKeepsEachSendersOrder(t *testing.T) {
	want := []FarmMessage[[]string]{
		FarmNote[[]string]{"first"}, FarmTask[[]string]{1}, FarmFace[[]string]{make([]float64, 1<<15)},
		FarmResult[[]string]{[]string{"a"}}, FarmNote[[]string]{"last"}, FarmStop[[]string]{},
	}
	keys := []int{9, 0, 4, 1, 0, 4}
	mpitest.Explore(t, 3, func(world *mpi.Comm) error {
		f := newFarm(world)
		if f.Rank() > 0 {
			return mpi.WaitAll(f.IsendNote("first", 0, 9), f.IsendTask(1, 0), f.IsendFace(make([]float64, 1<<15), 0, 4),
				f.IsendResult([]string{"a"}, 0), f.IsendNote("last", 0, 0), f.IsendStop(struct{}{}, 0))
		}
		next := map[int]int{}
		for range 2 * len(want) {
			got, status, err := f.Recv(mpi.AnySource)
			same(must(got, err), want[next[status.Source]])
			same(status.Tag, keys[next[status.Source]])
			next[status.Source]++
		}
		return nil
	})
}

// A receive that was posted first gets the message, and Recv the next.
func TestRecvAmongOtherReceives(t *testing.T) {
	mpitest.Run(t, 1, func(world *mpi.Comm) error {
		f := newFarm(world)
		var note string
		earlier := f.IrecvNote(&note, 0, mpi.AnyTag)
		var wg sync.WaitGroup
		wg.Go(func() { ok(errors.Join(f.SendNote("a", 0, 1), f.SendNote("b", 0, 2))) })
		got, _, err := f.Recv(0)
		wg.Wait()
		must(earlier.Wait())
		same([]any{note, got}, []any{"a", FarmNote[[]string]{"b"}})
		return err
	})
}

func TestRecvWithNoMessage(t *testing.T) {
	mpitest.Run(t, 1, func(world *mpi.Comm) error {
		f := newFarm(world)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		recv := func(f *Farm[[]string], source int, want error) {
			if got, _, err := f.Recv(source); got != nil || !errors.Is(err, want) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		}
		recv(f, mpi.ProcNull, nil)
		recv(f, 1, mpi.ErrArgument)
		recv(nil, 0, mpi.ErrArgument)
		recv(f.WithContext(ctx), 0, context.Canceled)
		ok(f.Free())
		recv(f, 0, mpi.ErrClosed)
		return nil
	})
}

func TestScopesNest(t *testing.T) {
	mpitest.Run(t, 4, func(world *mpi.Comm) error {
		outer := newFarm(world)
		half := must(outer.Split(outer.Rank()%2, 0))
		inner, c := must(NewFarm[int](half.Comm())), half.Comm()
		same([]int{c.Rank(), c.Size(), inner.Size()}, []int{outer.Rank() / 2, 2, 2})

		me := c.Rank()
		sent := []*mpi.Request{half.IsendTask(1, me), half.IsendNote("2", me, 0), inner.IsendTask(3, me), c.Isend(4, me, 0)}
		var plain int
		must(c.Recv(&plain, mpi.AnySource, mpi.AnyTag))
		same(plain, 4)
		_, waiting, err := c.Iprobe(mpi.AnySource, mpi.AnyTag)
		same(must(waiting, err), false)
		for _, f := range []func(int) (FarmMessage[[]string], mpi.Status, error){half.Recv, half.Recv} {
			_, _, err := f(me)
			ok(err)
		}
		got, _, err := inner.Recv(me)
		same(must(got, err), FarmMessage[int](FarmTask[int]{3}))
		ok(mpi.WaitAll(sent...))

		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		same(failure(half.WithContext(ctx).Comm().Recv(&plain, me, 0)), context.Canceled)
		ok(half.Free())
		same(errors.Is(c.Barrier(), mpi.ErrClosed), true)
		return inner.Comm().Agree(nil)
	})
}

func TestTypeArguments(t *testing.T) {
	type job struct{ Steps []func() }
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		f, err := NewFarm[map[string]job](world)
		same(f == nil && errors.Is(err, mpi.ErrBuffer), true)
		says(t, err, "NewFarm at scope_test.go", "field Result of scope Farm", "[k].Steps[i] is a function")

		if world.Rank() == 0 {
			_, err = NewFarm[chan int](world)
		} else {
			_, err = NewFarm[int64](world)
		}
		same(errors.Is(err, mpi.ErrMismatch), true)
		says(t, err, "the type of field Result is int64, but on rank 0 it is chan int")
		return nil
	})
}

// A fault that arises halfway reaches every rank, and leaves them in step.
func TestResultThatCannotTravel(t *testing.T) {
	mpitest.Run(t, 5, func(world *mpi.Comm) error {
		f := newFarm(world)
		_, err := f.AllreduceChain(new(link))
		same(errors.Is(err, mpi.ErrBuffer), true)
		says(t, err, "Farm.AllreduceChain", "it is cyclic")
		same(len(must(f.AllreduceCounts(map[int]int{f.Rank(): 1}))), 5)
		return nil
	})
}

func TestReductionDoesNotGather(t *testing.T) {
	const ranks, size = 16, 1 << 18
	var before, after runtime.MemStats
	mpitest.Run(t, ranks, func(world *mpi.Comm) error {
		f, v := newFarm(world), blob{make([]byte, size)}
		measure := func(stats *runtime.MemStats) {
			if ok(world.Barrier()); f.Rank() == 0 {
				runtime.ReadMemStats(stats)
			}
			ok(world.Barrier())
		}
		measure(&before)
		same(len(must(f.AllreduceBig(v)).Data), size)
		measure(&after)
		return nil
	})
	// To gather and decode all values would take two copies for each rank.
	if copies := (after.TotalAlloc - before.TotalAlloc) / size / ranks; copies > ranks*3/4 {
		t.Errorf("each rank allocated %d copies of the value", copies)
	}
}

func TestReportsUseTheUsersNames(t *testing.T) {
	for name, test := range map[string]struct {
		fn    func(f *Farm[[]string]) error
		words []string
	}{
		"messages left": {func(f *Farm[[]string]) error {
			return errors.Join(f.SendTask(1, 0), f.SendNote("", 0, 7), f.Free())
		}, []string{"from rank 1 as Farm.Task, sent at scope_test.go", "as Farm.Note with key 7"}},
		"a request left": {func(f *Farm[[]string]) error {
			f.IrecvTask(new(int), 0)
			return nil
		}, []string{"Farm.IrecvTask at scope_test.go"}},
		"the wrong field": {func(f *Farm[[]string]) error {
			ok(f.SendStop(struct{}{}, 1-f.Rank()))
			_, _, err := f.RecvTask(1 - f.Rank())
			return err
		}, []string{"deadlock", "Farm.Task", "Farm.Stop"}},
		"any field": {func(f *Farm[[]string]) error {
			_, _, err := f.Recv(1 - f.Rank())
			return err
		}, []string{"deadlock", "Farm.Recv at scope_test.go", "any field of Farm"}},
		"truncated": {func(f *Farm[[]string]) error {
			return failure(f.SendrecvFaceInto(make([]float64, 2), f.Rank(), 3, nil, f.Rank(), 3))
		}, []string{"Farm.Face with key 3"}},
		"other collectives": {func(f *Farm[[]string]) error {
			if f.Rank() == 0 {
				return failure(f.AllreduceCounts(nil))
			}
			return failure(f.BcastNames(nil, 1))
		}, []string{"Farm.AllreduceCounts(map[int]int)", "Farm.BcastNames([]string, root 1)"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := inprocess.Config{}.Run(2, func(world *mpi.Comm) error {
				err := test.fn(newFarm(world))
				runtime.GC() // the names outlast the scope
				return err
			})
			says(t, fmt.Sprint(out), test.words...)
		})
	}
}
