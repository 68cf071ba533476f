// An iterator synchronizes before each step, and ranks break out of it at different steps.
package main

import (
	"iter"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func steps(c *mpi.Comm, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n { // BUG: collective
			if err := c.Barrier(); err != nil { // BUG: collective
				panic(err)
			}
			if !yield(i) { // BUG: collective
				return // BUG: collective
			}
		}
	}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	for step := range steps(world, 10) { // BUG: collective
		if step > world.Rank() { // BUG: collective
			break // BUG: collective
		}
	}
	return nil
}
