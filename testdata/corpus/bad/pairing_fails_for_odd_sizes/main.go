// Even ranks send to the right and odd ranks receive, so on an odd ring one send has no partner.
//
//corpus:run -n 3
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	if rank%2 == 0 { // BUG: deadlock
		return world.Send(rank, right, 0) // BUG: deadlock
	}
	var in int
	_, err := world.Recv(&in, left, 0) // BUG: deadlock
	return err
}
