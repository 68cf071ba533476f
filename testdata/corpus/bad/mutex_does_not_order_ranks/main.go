// A mutex keeps two collectives apart, but ranks may take it in different orders.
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
	var mu sync.Mutex
	var wg sync.WaitGroup
	var errs [2]error
	for i, tag := range []string{"mass", "energy"} { // BUG: concurrent
		wg.Go(func() { // BUG: concurrent
			mu.Lock()
			defer mu.Unlock()
			errs[i] = world.BarrierTag(tag) // BUG: concurrent
		})
	}
	wg.Wait()
	return errors.Join(errs[:]...)
}
