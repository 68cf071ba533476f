//corpus:unseen

// Only large samples reach the goroutine.
package main

import (
	"math/rand/v2"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func monitor(c *mpi.Comm, samples <-chan float64) error {
	for s := range samples {
		if _, err := mpi.AllreduceValue(c, s, mpi.Max); err != nil { // BUG: collective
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
		wg.Go(func() { failure = monitor(side, samples) }) // BUG: collective
		for range 5 {
			if s := rand.Float64(); s > 0.5 { // BUG: collective
				samples <- s // BUG: collective
			}
			if err := world.Barrier(); err != nil {
				return err
			}
		}
		close(samples)
		wg.Wait()
		return failure
	})
}
