// Every rank sends first, but from another goroutine.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	sent := make(chan error, 1)
	go func() { sent <- world.Ssend(rank, right, 0) }()
	var in int
	if _, err := world.Recv(&in, left, 0); err != nil {
		return err
	}
	if got, want := in, left; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return <-sent
}
