// The size comes from any rank, and the payload from the rank that sent the size.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		data := make([]float64, world.Rank())
		if err := world.Send(len(data), 0, 0); err != nil {
			return err
		}
		return world.Send(data, 0, 1)
	}
	for range world.Size() - 1 {
		var n int
		status, err := world.Recv(&n, mpi.AnySource, 0)
		if err != nil {
			return err
		}
		if _, err := world.Recv(make([]float64, n), status.Source, 1); err != nil {
			return err
		}
	}
	return nil
}
