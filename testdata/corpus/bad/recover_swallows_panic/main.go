// A panic would end the job, but it is recovered, and the rank has missed an Allreduce.
package main

import (
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func step(c *mpi.Comm, cells int) (err error) {
	defer func() { // BUG: collective
		if r := recover(); r != nil { // BUG: collective
			log.Print("step skipped: ", r)
		}
	}()
	if cells == 0 { // BUG: collective
		panic("no cells") // BUG: collective
	}
	var total int
	return c.Allreduce(cells, &total, mpi.Sum) // BUG: collective
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if err := step(world, world.Rank()); err != nil { // BUG: collective
		return err
	}
	return world.Barrier() // BUG: collective
}
