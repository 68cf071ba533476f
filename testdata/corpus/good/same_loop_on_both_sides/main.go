// The root and the others each have their own loop with the same collectives.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func lead(c *mpi.Comm, steps int) error {
	for step := range steps {
		if err := c.Bcast(&step, 0); err != nil {
			return err
		}
		var sum int
		if err := c.Reduce(0, &sum, mpi.Sum, 0); err != nil {
			return err
		}
		if got, want := sum, step*(c.Size()-1); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}

func follow(c *mpi.Comm, steps int) error {
	for i := 0; i < steps; i++ {
		var step int
		if err := c.Bcast(&step, 0); err != nil {
			return err
		}
		if err := c.Reduce(step, nil, mpi.Sum, 0); err != nil {
			return err
		}
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() == 0 {
		return lead(world, 3+len(os.Args))
	}
	return follow(world, 3+len(os.Args))
}
