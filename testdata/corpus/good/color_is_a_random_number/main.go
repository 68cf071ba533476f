// A random color decides both the team and what it does.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	color := rand.IntN(2)
	team, err := world.Split(color, 0)
	if err != nil {
		return err
	}
	defer team.Free()
	if color == 0 {
		return team.Barrier()
	}
	_, err = mpi.AllreduceValue(team, 1, mpi.Sum)
	return err
}
