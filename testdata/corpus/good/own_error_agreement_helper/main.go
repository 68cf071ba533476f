// A home-made helper turns one rank's error into an error on all ranks, which then retry together.
package main

import (
	"errors"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var errSomewhere = errors.New("a rank failed")

func together(c *mpi.Comm, local error) error {
	failed, err := mpi.AllreduceValue(c, local != nil, mpi.Or)
	if err != nil {
		log.Fatal(err)
	}
	if failed {
		return errSomewhere
	}
	return nil
}

func try(rank int, dt float64) error {
	if dt*float64(rank) > 1 {
		return errors.New("unstable")
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	dt := 1.0
	for together(world, try(world.Rank(), dt)) != nil {
		dt /= 2
	}
	return world.Barrier()
}
