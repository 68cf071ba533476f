// A select notices a local stop signal, and a reduction makes it everyone's.
package main

import (
	"context"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func stopped(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return true
	default:
		return false
	}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Millisecond)
	defer cancel()
	for stop := false; !stop; {
		if err := world.BarrierTag("step"); err != nil {
			return err
		}
		if err := world.Allreduce(stopped(ctx), &stop, mpi.Or); err != nil {
			return err
		}
	}
	return nil
}
