//corpus:unseen

// The goroutine is given the world.
package main

import (
	"math/rand/v2"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func monitor(c *mpi.Comm, samples <-chan float64) error {
	for s := range samples {
		if _, err := mpi.AllreduceValue(c, s, mpi.Max); err != nil { // BUG: concurrent
			return err
		}
	}
	return nil
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		side, err := world.Dup()
		if err != nil {
			return err
		}
		defer side.Free()
		samples := make(chan float64, 5)
		var wg sync.WaitGroup
		var failure error
		wg.Go(func() { failure = monitor(world, samples) }) // BUG: concurrent
		for range 5 {
			samples <- rand.Float64()
			if err := world.Barrier(); err != nil { // BUG: concurrent
				return err
			}
		}
		close(samples)
		wg.Wait()
		return failure
	})
}
