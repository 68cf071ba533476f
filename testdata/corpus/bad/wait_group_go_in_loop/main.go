// One goroutine for each field, all reducing on the world.
//
//corpus:unseen
package main

import (
	"errors"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	sums := make([]float64, 3)
	errs := make([]error, 3)
	var wg sync.WaitGroup
	for i := range sums { // BUG: concurrent
		wg.Go(func() { // BUG: concurrent
			errs[i] = world.Allreduce(float64(i), &sums[i], mpi.Sum) // BUG: concurrent
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}
