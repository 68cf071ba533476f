// The root's loop stops one rank short, so the last rank's message is never received.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		return world.Send(world.Rank(), 0, 0) // BUG: deadlock
	}
	for source := 1; source < world.Size()-1; source++ { // BUG: deadlock
		var id int
		if _, err := world.Recv(&id, source, 0); err != nil { // BUG: deadlock
			return err
		}
	}
	return nil
}
