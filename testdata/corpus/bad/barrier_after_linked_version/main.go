// The version comes from the linker's -X flag. A build that has one stamps its output on the root alone.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

var version string

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		if version != "" && world.Rank() == 0 {
			return world.Barrier() // BUG: collective
		}
		return nil
	})
}
