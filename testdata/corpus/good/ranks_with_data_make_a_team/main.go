// Only ranks with data join a team.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	items := rand.IntN(3)
	color := mpi.Undefined
	if items > 0 {
		color = 1
	}
	team, err := world.Split(color, 0)
	if err != nil {
		return err
	}
	if items > 0 {
		defer team.Free()
		if _, err := mpi.AllreduceValue(team, items, mpi.Sum); err != nil {
			return err
		}
	}
	return world.Barrier()
}
