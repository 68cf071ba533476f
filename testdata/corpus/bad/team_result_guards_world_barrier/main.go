// A sum over one team is the same within the team only, yet it guards a barrier of the world.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	team, err := world.Split(world.Rank()%2, 0)
	if err != nil {
		return err
	}
	defer team.Free()
	odd, err := mpi.AllreduceValue(team, world.Rank()%2, mpi.Max) // BUG: collective
	if err != nil {
		return err
	}
	if odd == 1 { // BUG: collective
		return world.Barrier() // BUG: collective
	}
	return nil
}
