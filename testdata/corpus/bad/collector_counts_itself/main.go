// The root waits for as many reports as there are ranks, but does not send one itself.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		return world.Send(1.5, 0, 0) // BUG: deadlock
	}
	for range world.Size() { // BUG: deadlock
		var report float64
		if _, err := world.Recv(&report, mpi.AnySource, 0); err != nil { // BUG: deadlock
			return err
		}
	}
	return nil
}
