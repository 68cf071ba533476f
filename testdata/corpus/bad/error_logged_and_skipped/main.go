// One rank's error skips an Allreduce, and the caller logs it and carries on.
package main

import (
	"errors"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func advance(c *mpi.Comm, density float64) error {
	if density > 2.5 { // BUG: collective
		return errors.New("density out of range") // BUG: collective
	}
	var mass float64
	return c.Allreduce(density, &mass, mpi.Sum) // BUG: collective
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if err := advance(world, float64(world.Rank())); err != nil { // BUG: collective
		log.Print("skipping the step: ", err) // BUG: collective
	}
	return world.Barrier() // BUG: collective
}
