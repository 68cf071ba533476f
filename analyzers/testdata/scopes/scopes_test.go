package scopes

import (
	"errors"
	"math/big"
	"testing"
	"time"

	"github.com/mpivet/mpivet/analyzers/testdata/scopes/wire"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

type (
	Farm    = wire.Farm[string, int]
	Message = wire.FarmMessage[string, int]
	Task    = wire.FarmTask[string, int]
	Result  = wire.FarmResult[string, int]
	Stop    = wire.FarmStop[string, int]
)

// split runs manager on rank 0 and worker on rank 1.
func split(world *mpi.Comm, manager, worker func(*Farm) error) error {
	f, err := wire.NewFarm[string, int](world)
	if err != nil {
		return err
	}
	defer f.Free()
	if f.Rank() == 0 {
		return manager(f)
	}
	return worker(f)
}

func stream(f *Farm) error {
	return errors.Join(f.SendTask(1, 1), f.SendTask(2, 1), f.SendTask(3, 1), f.SendStop(struct{}{}, 1))
}

func TestOmittedField(t *testing.T) {
	mpitest.Explore(t, 2, func(world *mpi.Comm) error {
		return split(world, stream, func(f *Farm) error {
			for {
				message, _, err := f.Recv(0)
				if err != nil {
					return err
				}
				switch message.(type) { // want `^scope: this switch has no case for FarmStop, so what SendStop sends is received and then lost; add the case, or a default \[-\d+: it is sent here\] \[-4: it is received here\]$`
				case Task, Result:
				}
			}
		})
	})
}

func isStop(message Message) bool {
	switch message.(type) {
	case Stop:
		return true
	}
	return false
}

func TestFieldsHandledInTurn(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, stream, func(f *Farm) error {
			for {
				message, _, err := f.Recv(0)
				if err != nil || isStop(message) {
					return err
				}
				t.Log(message.(Task).Value)
			}
		})
	})
}

func TestValueOfAMessage(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, func(f *Farm) error { return f.SendTask(7, 1) }, func(f *Farm) error {
			message, _, err := f.Recv(mpi.AnySource)
			switch m := message.(type) {
			case Task:
				return f.SendResult("", m.Value) // want `^argument: .*SendResult.*7`
			default:
				return err
			}
		})
	})
}

// race waits for Task and Stop at once, and then calls after.
func race(f *Farm, each, after func() error) error {
	stop := f.IrecvStop(new(struct{}), 0)
	for {
		next := f.IrecvTask(new(int), 0)
		i, _, err := mpi.WaitAny(stop, next)
		if i == 0 {
			next.Cancel()
			next.Wait()
			return errors.Join(err, after())
		}
		if err := errors.Join(err, each()); err != nil {
			return err
		}
	}
}

func nothing() error { return nil }

func TestRace(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, stream, func(f *Farm) error {
			stop := f.IrecvStop(new(struct{}), 0)
			for {
				next := f.IrecvTask(new(int), 0)
				i, _, err := mpi.WaitAny(next, stop) // want `^scope: IrecvStop races with IrecvTask, .* so Stop can overtake messages of Task, .* use Recv, .*\[-3: this receive can win\] \[-1: this receive is then given up\]`
				if i == 1 || err != nil {
					next.Cancel()
					next.Wait()
					return err
				}
			}
		})
	})
}

func TestRaceOfProbes(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, stream, func(f *Farm) error {
			for {
				if _, stop, _ := f.IprobeStop(0); stop { // want `^scope: IprobeStop races with IprobeTask`
					_, _, err := f.RecvStop(0)
					return err
				}
				if _, task, _ := f.IprobeTask(0); task {
					f.RecvTask(0)
				}
			}
		})
	})
}

func TestNoRaceAfterResults(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, func(f *Farm) error {
			for task := range 3 {
				f.SendTask(task, 1)
				f.RecvResult(1)
			}
			return f.SendStop(struct{}{}, 1)
		}, func(f *Farm) error { return race(f, func() error { return f.SendResult("", 0) }, nothing) })
	})
}

func TestNoRaceAfterSsend(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, func(f *Farm) error {
			return errors.Join(f.SsendTask(1, 1), f.SsendTask(2, 1), f.SsendTask(3, 1), f.SendStop(struct{}{}, 1))
		}, func(f *Farm) error { return race(f, nothing, nothing) })
	})
}

func TestNoRaceWithADrain(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, stream, func(f *Farm) error {
			return race(f, nothing, func() error {
				for {
					if _, more, err := f.IprobeTask(0); !more {
						return err
					}
					f.RecvTask(0)
				}
			})
		})
	})
}

func TestDroppedResults(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		config, count := []int{1}, 1
		return split(world, func(f *Farm) error {
			f.BcastConfig(config, 0)
			f.BcastConfig(config, 0)
			f.ReduceTotal(count, 0) // want `^scope: the result of ReduceTotal is dropped, and its argument is only read, so no rank gets what it computes; keep the result, or call ReduceTotalInto$`
			t.Log(count)
			f.ReduceTotal(1, 0)
			return nil
		}, func(f *Farm) error {
			config, _ = f.BcastConfig(nil, 0)
			_, err := f.BcastConfig(config, 0) // want `^scope: the result of BcastConfig is dropped, .* so the other ranks never get root's value`
			f.ReduceTotal(count, 0)
			t.Log(count)
			f.ReduceTotal(1, 0)
			return err
		})
	})
}

func TestCommIsApart(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		return split(world, func(f *Farm) error { return f.SsendTask(1, 1) }, func(f *Farm) error {
			_, err := f.Comm().Recv(new(int), mpi.AnySource, mpi.AnyTag) // want `^deadlock: .*use different communicators`
			return err
		})
	})
}

func TestCommIsFreedWithItsScope(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		f, err := wire.NewFarm[int, int](world)
		if err != nil {
			return err
		}
		c := f.Comm()
		if err := errors.Join(c.Agree(nil), f.Free()); err != nil {
			return err
		}
		return c.Barrier() // want `^lifecycle: Barrier is called after Free`
	})
}

func TestExscanDiffers(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		f, err := wire.NewFarm[int, int](world)
		if err != nil {
			return err
		}
		before := 5
		if err := f.ExscanBeforeInto(1, &before); err != nil {
			return err
		}
		if before == 0 {
			return f.Comm().Barrier() // want `^collective: .*ExscanBeforeInto`
		}
		return nil
	})
}

type job struct {
	when  time.Time
	size  *big.Int
	cause error
	done  chan int `mpi:"-"`
}

type plan struct{ steps map[string]func() }

func typeArguments(c *mpi.Comm) {
	wire.NewFarm[job, chan int](c)
	wire.NewFarm[[]wire.Filter, int](c)
	wire.NewFarm[any, int](c) // want `^scope: a type argument of NewFarm can't travel, so NewFarm fails with ErrBuffer: any is an interface`
	wire.Open[plan, job](c)
	wire.Open[job, plan](c) // want `^scope: a type argument of Open can't travel, so NewFarm fails with ErrBuffer: plan.steps\[k\] \(scopes_test.go:\d+\) is a function`
}
