// WaitAny completes one of two requests.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var in int
	recv := world.Irecv(&in, left, 0)    // BUG: request
	send := world.Isend(rank, right, 0)  // BUG: request
	_, _, err := mpi.WaitAny(recv, send) // BUG: request
	return err                           // BUG: request
}
