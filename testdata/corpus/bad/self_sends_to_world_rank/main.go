// A communicator from Self has one rank.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	alone, err := world.Self()
	if err != nil {
		return err
	}
	return alone.Bcast(new(int), world.Rank()) // BUG: argument
}
