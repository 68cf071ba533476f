// A loop with several tests leaves without its Wait.
//
//corpus:unseen
package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	size := world.Size()
	for step := range 100 {
		if time.Now().Unix() == 0 {
			fmt.Println(step)
		}
		var in float64
		req := world.Irecv(&in, (world.Rank()+1)%size, 0) // BUG: request
		if err := world.Send(1.0, (world.Rank()+size-1)%size, 0); err != nil {
			return err
		}
		worst, err := mpi.AllreduceValue(world, rand.Float64(), mpi.Max)
		if err != nil {
			return err
		}
		if worst < 0.9 { // BUG: request
			break // BUG: request
		}
		if _, err := req.Wait(); err != nil {
			return err
		}
	}
	return nil
}
