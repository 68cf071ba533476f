// Only the root's part of a large array is set, and a local norm decides on a barrier.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	u := make([]float64, 5000)
	if world.Rank() == 0 {
		for i := range u {
			u[i] = 1
		}
	}
	norm := 0.0
	for _, x := range u {
		norm += x * x
	}
	if norm > 0.5 { // BUG: collective
		return world.Barrier() // BUG: collective
	}
	return nil
}
