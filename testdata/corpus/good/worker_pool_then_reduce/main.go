// A pool of goroutines works through a channel before each reduction.
package main

import (
	"math"
	"runtime"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	for range 50 {
		jobs, results := make(chan int), make(chan float64, 1000)
		var wg sync.WaitGroup
		for range runtime.NumCPU() {
			wg.Go(func() {
				for j := range jobs {
					results <- math.Sqrt(float64(j))
				}
			})
		}
		for j := range 700 + world.Rank() {
			jobs <- j
		}
		close(jobs)
		wg.Wait()
		close(results)
		sum := 0.0
		for r := range results {
			sum += r
		}
		if _, err := mpi.AllreduceValue(world, sum, mpi.Sum); err != nil {
			return err
		}
	}
	return nil
}
