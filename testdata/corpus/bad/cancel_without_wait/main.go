// A cancelled receive still needs its Wait.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var stop bool
	req := world.Irecv(&stop, mpi.AnySource, 99) // BUG: request
	if err := world.Barrier(); err != nil {
		return err
	}
	req.Cancel() // BUG: request
	return nil   // BUG: request
}
