// The particles are sent as pointers.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type particle struct{ X, V float64 }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	leaving := []*particle{{X: 1}, {X: 2}}
	var arriving []particle
	_, err := world.Sendrecv(leaving, right, 0, &arriving, left, 0) // BUG: buftype
	return err
}
