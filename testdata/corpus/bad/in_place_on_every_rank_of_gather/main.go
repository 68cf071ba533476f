// Only the root may pass InPlace.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	all := make([]int, world.Size())
	return world.Gather(mpi.InPlace, all, 0) // BUG: argument
}
