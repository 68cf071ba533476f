// With the argument "sync" every rank sends synchronously before it receives.
//
//corpus:run -n 4 sync
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var in int
	if len(os.Args) > 1 && os.Args[1] == "sync" { // BUG: deadlock
		if err := world.Ssend(rank, right, 0); err != nil { // BUG: deadlock
			return err
		}
		_, err := world.Recv(&in, left, 0) // BUG: deadlock
		return err
	}
	_, err := world.Sendrecv(rank, right, 0, &in, left, 0)
	return err
}
