// All ranks wait for a synchronous send before they receive.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	if _, err := world.Issend(rank, right, 0).Wait(); err != nil { // BUG: deadlock
		return err
	}
	_, err := world.Recv(new(int), left, 0)
	return err
}
