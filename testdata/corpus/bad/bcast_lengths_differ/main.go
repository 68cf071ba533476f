// The other ranks size their buffer for fewer coefficients than the root sends.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	n := 3                 // BUG: argument
	if world.Rank() == 0 { // BUG: argument
		n = 5 // BUG: argument
	}
	return world.Bcast(make([]float64, n), 0) // BUG: argument
}
