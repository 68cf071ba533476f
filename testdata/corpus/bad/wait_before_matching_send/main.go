// With Init and a deferred Finalize, every rank waits for its receive before it posts its send.
package main

import (
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func exchange(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var in int
	recv := world.Irecv(&in, left, 0)         // BUG: deadlock
	if err := mpi.WaitAll(recv); err != nil { // BUG: deadlock
		return err
	}
	return mpi.WaitAll(world.Isend(rank, right, 0)) // BUG: deadlock
}

func main() {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	defer env.Finalize()
	if err := exchange(env.World()); err != nil { // BUG: deadlock
		log.Fatal(err)
	}
}
