package startup

import (
	"math"
	"runtime"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// threadsPhase integrates with a pool of goroutines, while another one reduces their results on a communicator of its own.
func threadsPhase(world *mpi.Comm, deck runDeck) error {
	side, err := world.Dup()
	if err != nil {
		return err
	}
	defer side.Free()
	areas, done := make(chan float64), make(chan error)
	go func() {
		var failure error
		for area := range areas {
			if _, err := mpi.AllreduceValue(side, area, mpi.Sum); err != nil {
				failure = err
			}
		}
		done <- failure
	}()
	for round := range deck.Every {
		var (
			group sync.WaitGroup
			lock  sync.Mutex
			area  float64
		)
		threads := runtime.GOMAXPROCS(0)
		for thread := range threads {
			group.Go(func() {
				part := 0.0
				for i := thread; i < deck.Cells; i += threads {
					part += math.Exp(-float64(i*round) / float64(deck.Cells))
				}
				lock.Lock()
				defer lock.Unlock()
				area += part
			})
		}
		group.Wait()
		areas <- area
	}
	close(areas)
	return <-done
}
