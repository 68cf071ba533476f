// A rank tests its own residual only where the maximum has settled it.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	for {
		mine := rand.Float64()
		worst, err := mpi.AllreduceValue(world, mine, mpi.Max)
		if err != nil {
			return err
		}
		if worst < 0.99 && mine < 0.99 {
			return nil
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
}
