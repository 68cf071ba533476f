// The buffer is read after a Test that says done, or else after Wait.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var in int
	req := world.Irecv(&in, left, 0)
	if err := world.Send(rank, right, 0); err != nil {
		return err
	}
	_, done, err := req.Test()
	if err != nil {
		return err
	}
	if !done {
		if _, err := req.Wait(); err != nil {
			return err
		}
	}
	if got, want := in, left; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
