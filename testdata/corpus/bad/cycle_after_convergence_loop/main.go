// A loop that ends on a reduced residual comes before a send cycle.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	for local := rand.Float64(); ; local /= 2 {
		residual, err := mpi.AllreduceValue(world, local, mpi.Max)
		if err != nil {
			return err
		}
		if residual < 1e-6 {
			break
		}
	}
	if err := world.Send(rank, right, 0); err != nil { // BUG: deadlock
		return err
	}
	var in int
	_, err := world.Recv(&in, left, 0) // BUG: deadlock
	return err
}
