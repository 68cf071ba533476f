// A nonblocking send stays open across a barrier and is received after it.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	req := world.Isend(rank, right, 0)
	if err := world.Barrier(); err != nil {
		return err
	}
	var in int
	if _, err := world.Recv(&in, left, 0); err != nil {
		return err
	}
	if got, want := in, left; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	_, err := req.Wait()
	return err
}
