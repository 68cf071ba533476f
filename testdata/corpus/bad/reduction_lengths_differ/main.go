// The result has fewer bins than the histogram.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	histogram := make([]int, 10)
	total := make([]int, 8)                           // BUG: argument
	return world.Allreduce(histogram, total, mpi.Sum) // BUG: argument
}
