// The root receives before the barrier what the others send after it.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() == 0 {
		for source := 1; source < world.Size(); source++ {
			var load int
			if _, err := world.Recv(&load, source, 0); err != nil { // BUG: deadlock
				return err
			}
		}
	}
	if err := world.Barrier(); err != nil { // BUG: deadlock
		return err
	}
	if world.Rank() != 0 {
		return world.Send(world.Rank(), 0, 0) // BUG: deadlock
	}
	return nil
}
