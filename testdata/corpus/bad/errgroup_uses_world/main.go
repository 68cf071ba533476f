//corpus:unseen

// The goroutines reduce on the world, not on their duplicates.
package main

import (
	"context"

	"github.com/mpivet/mpivet/runtime/mpi"
	"golang.org/x/sync/errgroup"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		fields := [][]float64{{1, 2}, {3}, {4, 5, 6}}
		group, ctx := errgroup.WithContext(context.Background())
		for _, field := range fields {
			comm, err := world.Dup()
			if err != nil {
				return err
			}
			group.Go(func() error { // BUG: concurrent
				defer comm.Free()
				return world.WithContext(ctx).Allreduce(field, field, mpi.Sum) // BUG: concurrent
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		return world.Barrier()
	})
}
