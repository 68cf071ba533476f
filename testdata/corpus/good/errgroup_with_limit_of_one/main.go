// An errgroup with a limit of one runs its tasks in turn.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
	"golang.org/x/sync/errgroup"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var group errgroup.Group
		group.SetLimit(1)
		sums := make([]int, 3)
		for i := range sums {
			group.Go(func() error { return c.Allreduce(i, &sums[i], mpi.Sum) })
		}
		return group.Wait()
	})
}
