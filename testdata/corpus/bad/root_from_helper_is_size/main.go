// A helper in another package names the last rank as Size, not Size-1.
package main

import (
	"cases/bad/root_from_helper_is_size/roles"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var total int
	return world.Reduce(1, &total, mpi.Sum, roles.Writer(world)) // BUG: argument
}
