//corpus:unseen

// Dup is itself a collective, and the goroutines call it.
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
			group.Go(func() error { // BUG: concurrent
				comm, err := world.Dup() // BUG: concurrent
				if err != nil {          // BUG: concurrent
					return err
				}
				defer comm.Free()
				return comm.WithContext(ctx).Allreduce(field, field, mpi.Sum)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		return world.Barrier()
	})
}
