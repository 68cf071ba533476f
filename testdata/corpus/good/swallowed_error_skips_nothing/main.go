// The error that a rank swallows comes from local work, after the helper's only collective.
package main

import (
	"errors"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func save(c *mpi.Comm) error {
	if err := c.Barrier(); err != nil {
		log.Fatal(err)
	}
	if c.Rank()%2 == 1 {
		return errors.New("disk full")
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	for range 2 {
		if err := save(world); err != nil {
			log.Print("not saved: ", err)
		}
	}
	return world.Barrier()
}
