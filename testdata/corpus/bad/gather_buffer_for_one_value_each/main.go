// Every rank sends three values, and the root has room for one from each.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	position := []float64{1, 2, 3}
	var all []float64
	if world.Rank() == 0 {
		all = make([]float64, world.Size()) // BUG: argument
	}
	return world.Gather(position, all, 0) // BUG: argument
}
