// An iterator reduces before each step, and all ranks break on the reduced value.
package main

import (
	"iter"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func residuals(c *mpi.Comm, start float64) iter.Seq2[float64, error] {
	return func(yield func(float64, error) bool) {
		for local := start; ; local /= 2 {
			if !yield(mpi.AllreduceValue(c, local, mpi.Max)) {
				return
			}
		}
	}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	for r, err := range residuals(world, float64(world.Rank()+1)) {
		if err != nil {
			return err
		}
		if r < 0.01 {
			break
		}
	}
	return world.Barrier()
}
