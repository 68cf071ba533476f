// Rank 0's left neighbour is -1, because Go's % keeps the sign.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left := (rank - 1) % size // BUG: argument
	right := (rank + 1) % size
	var in int
	_, err := world.Sendrecv(rank, right, 0, &in, left, 0) // BUG: argument
	return err
}
