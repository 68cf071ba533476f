// Only the root allocates the settings, so the others broadcast into a nil pointer.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type options struct{ Steps int }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var opts *options      // BUG: argument
	if world.Rank() == 0 { // BUG: argument
		opts = &options{Steps: 5}
	}
	return world.Bcast(opts, 0) // BUG: argument
}
