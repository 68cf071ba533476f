// Only reductions work in place.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func transpose(c *mpi.Comm, dst, src []complex128) error {
	return c.Alltoall(src, dst) // BUG: argument
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	data := make([]complex128, world.Size())
	return transpose(world, data, data) // BUG: argument
}
