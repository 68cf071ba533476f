// WithContext gives the same communicator, so freeing one closes both.
package main

import (
	"context"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	comm, err := world.Dup()
	if err != nil {
		return err
	}
	timed := comm.WithContext(context.Background())
	if err := comm.Free(); err != nil { // BUG: lifecycle
		return err
	}
	return timed.Barrier() // BUG: lifecycle
}
