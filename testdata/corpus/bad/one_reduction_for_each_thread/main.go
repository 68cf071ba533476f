//corpus:unseen

// There is one reduction for each thread, and hosts differ in cores.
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
			total, err := mpi.AllreduceValue(c, moved.Load(), mpi.Sum)
			if err != nil {
				return err
			}
			if total == 0 {
				break
			}
		}
		sum := 0.0
		for _, p := range partial { // BUG: collective
			if err := c.Allreduce(p, &sum, mpi.Sum); err != nil { // BUG: collective
				return err
			}
		} // BUG: collective
		return c.Allreduce(&sum, &sum, mpi.Sum) // BUG: collective
	})
}
