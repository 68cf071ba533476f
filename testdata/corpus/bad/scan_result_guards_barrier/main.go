// A prefix sum differs between ranks although it comes from a collective.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var offset int
	if err := world.Scan(100, &offset, mpi.Sum); err != nil { // BUG: collective
		return err
	}
	if offset > 150 { // BUG: collective
		return world.Barrier() // BUG: collective
	}
	return nil
}
