// The rank with the best value finds itself out and broadcasts.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	x := rand.Float64()
	best, err := mpi.AllreduceValue(world, x, mpi.Max)
	if err != nil {
		return err
	}
	me := -1
	if x == best {
		me = world.Rank()
	}
	winner, err := mpi.AllreduceValue(world, me, mpi.Max)
	if err != nil {
		return err
	}
	point := []float64{x, x}
	if world.Rank() == winner {
		if err := world.Bcast(point, world.Rank()); err != nil {
			return err
		}
	} else if err := world.Bcast(point, winner); err != nil {
		return err
	}
	return world.Barrier()
}
