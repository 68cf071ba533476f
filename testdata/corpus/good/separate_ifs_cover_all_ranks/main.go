// Two separate ifs together bring every rank to one Bcast.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank := world.Rank()
	n := 0
	if rank == 0 {
		n = 12
		if err := world.Bcast(&n, 0); err != nil {
			return err
		}
	}
	if rank != 0 {
		if err := world.Bcast(&n, 0); err != nil {
			return err
		}
	}
	if got, want := n, 12; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
