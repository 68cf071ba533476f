// A slice of slices is not one block of memory.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type matrix [][]float64

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	m := matrix{{1, 2}, {3, 4}}
	all := make([]float64, 4*world.Size())
	return world.Allgather(m, all) // BUG: buftype
}
