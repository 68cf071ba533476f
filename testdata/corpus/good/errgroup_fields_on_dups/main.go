// Each field is reduced by a goroutine of an errgroup, on a communicator of its own.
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
			group.Go(func() error {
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
