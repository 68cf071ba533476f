// Ring passes each rank's number around a ring, until every rank has seen them all.
//
//	mpigo -n 4 ./examples/ring
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const tokenTag = 0

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	next, previous := (rank+1)%size, (rank+size-1)%size

	token, sum := rank, 0
	for range size {
		// With Send and then Recv, every rank could wait in Send for ever.
		var received int
		if _, err := world.Sendrecv(token, next, tokenTag, &received, previous, tokenTag); err != nil {
			return err
		}
		token = received
		sum += token
	}

	if want := size * (size - 1) / 2; token != rank || sum != want {
		return fmt.Errorf("rank %d ends with token %d and sum %d, want %[1]d and %[4]d", rank, token, sum, want)
	}
	if rank == 0 {
		fmt.Printf("%d tokens went around the ring, adding up to %d\n", size, sum)
	}
	return nil
}
