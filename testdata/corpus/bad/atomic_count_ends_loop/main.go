// The loop ends on this rank's own count.
package main

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		threads := runtime.GOMAXPROCS(0)
		partial := make([]float64, threads)
		var moved atomic.Int64
		for round := 0; ; round++ {
			moved.Store(0)
			var wg sync.WaitGroup
			for t := range threads {
				wg.Go(func() {
					partial[t] += rand.Float64()
					if round < 2+c.Rank() {
						moved.Add(1)
					}
				})
			}
			wg.Wait()
			total, err := mpi.AllreduceValue(c, moved.Load(), mpi.Sum) // BUG: collective
			if err != nil {
				return err
			}
			if total == 0 || moved.Load() == 0 { // BUG: collective
				break // BUG: collective
			}
		}
		sum := 0.0
		for _, p := range partial {
			sum += p
		}
		return c.Allreduce(&sum, &sum, mpi.Sum) // BUG: collective
	})
}
