// Teams reduce, their leaders reduce, and teams broadcast, so the total is the same everywhere.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	team, err := world.Split(world.Rank()/2, 0)
	if err != nil {
		return err
	}
	defer team.Free()
	color := mpi.Undefined
	if team.Rank() == 0 {
		color = 0
	}
	leaders, err := world.Split(color, 0)
	if err != nil {
		return err
	}
	defer leaders.Free()
	var total int
	if err := team.Reduce(1, &total, mpi.Sum, 0); err != nil {
		return err
	}
	if team.Rank() == 0 {
		if err := leaders.Allreduce(&total, &total, mpi.Sum); err != nil {
			return err
		}
	}
	if err := team.Bcast(&total, 0); err != nil {
		return err
	}
	if total == world.Size() {
		return world.Barrier()
	}
	return fmt.Errorf("total is %d", total)
}
