// Twenty thousand correct steps come before a final exchange with the wrong tag.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var in int
	for step := range 20_000 {
		if _, err := world.Sendrecv(step, right, 0, &in, left, 0); err != nil {
			return err
		}
	}
	_, err := world.Sendrecv(rank, right, 1, &in, left, 2) // BUG: deadlock
	return err
}
