// The size may come from one rank and the payload from another.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		data := make([]float64, world.Rank())
		if err := world.Send(len(data), 0, 0); err != nil { // BUG: deadlock
			return err
		}
		return world.Send(data, 0, 1) // BUG: deadlock
	}
	for range world.Size() - 1 {
		var n int
		if _, err := world.Recv(&n, mpi.AnySource, 0); err != nil { // BUG: deadlock
			return err
		}
		data := make([]float64, n)
		if _, err := world.Recv(data, mpi.AnySource, 1); err != nil { // BUG: deadlock
			return err
		}
	}
	return nil
}
