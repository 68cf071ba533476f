// The root sends its decision to each rank.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var save bool
	if world.Rank() == 0 {
		save = rand.Float64() < 0.5
		for r := 1; r < world.Size(); r++ {
			if err := world.Send(save, r, 0); err != nil {
				return err
			}
		}
	} else if _, err := world.Recv(&save, 0, 0); err != nil {
		return err
	}
	if save {
		return world.Barrier()
	}
	return nil
}
