// A monitor goroutine reduces on the solver's communicator.
//
//corpus:unseen
package main

import (
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	stop := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() { // BUG: concurrent
		ticker := time.NewTicker(time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-stop:
				return
			case <-ticker.C:
				mpi.AllreduceValue(world, 1, mpi.Sum) // BUG: concurrent
			}
		}
	})
	for range 5000 {
		if err := world.Barrier(); err != nil { // BUG: concurrent
			return err
		}
	}
	close(stop)
	wg.Wait()
	return nil
}
