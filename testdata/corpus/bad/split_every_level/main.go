// Every round splits the world anew and drops the last communicator.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	for round := range 50 { // BUG: lifecycle
		team, err := world.Split((world.Rank()+round)%2, 0) // BUG: lifecycle
		if err != nil {
			return err
		}
		if err := team.Barrier(); err != nil {
			return err
		}
	} // BUG: lifecycle
	return nil
}
