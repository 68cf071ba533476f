//corpus:unseen

// A limit of two lets collectives overlap.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
	"golang.org/x/sync/errgroup"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var group errgroup.Group
		group.SetLimit(2) // BUG: concurrent
		sums := make([]int, 3)
		for i := range sums {
			group.Go(func() error { return c.Allreduce(i, &sums[i], mpi.Sum) }) // BUG: concurrent
		}
		return group.Wait()
	})
}
