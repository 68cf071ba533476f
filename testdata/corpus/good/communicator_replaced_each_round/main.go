// The old communicator is freed and the variable gets a new one; a second Free is harmless.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	team, err := world.Dup()
	if err != nil {
		return err
	}
	defer team.Free()
	for round := range 3 {
		if err := team.Free(); err != nil {
			return err
		}
		if team, err = world.Split((world.Rank()+round)%2, 0); err != nil {
			return err
		}
		if err := team.Barrier(); err != nil {
			return err
		}
	}
	return team.Free()
}
