// Two kinds of report come from any rank, and neither says anything about the other.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		return mpi.WaitAll(world.Isend(1, 0, 0), world.Isend([]float64{1, 2}, 0, 1))
	}
	cells, moments := 0, make([]float64, 2)
	for range world.Size() - 1 {
		var n int
		if _, err := world.Recv(&n, mpi.AnySource, 0); err != nil {
			return err
		}
		cells += n
		if _, err := world.Recv(moments, mpi.AnySource, 1); err != nil {
			return err
		}
	}
	if got, want := cells, world.Size()-1; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
