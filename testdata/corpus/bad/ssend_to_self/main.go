// The root's loop includes the root, whose synchronous send nobody can receive.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() == 0 {
		for dest := range world.Size() { // BUG: deadlock
			if err := world.Ssend(dest*dest, dest, 0); err != nil { // BUG: deadlock
				return err
			}
		}
	}
	var square int
	_, err := world.Recv(&square, 0, 0) // BUG: deadlock
	return err
}
