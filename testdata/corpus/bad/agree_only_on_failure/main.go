// Agree is collective, but only a rank that failed calls it.
package main

import (
	"errors"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func load(rank int) error {
	if rank == 1 { // BUG: collective
		return errors.New("missing input") // BUG: collective
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if err := load(world.Rank()); err != nil { // BUG: collective
		log.Print(world.Agree(err)) // BUG: collective
	}
	return world.Barrier() // BUG: collective
}
