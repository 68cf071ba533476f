// The condition that chose Undefined also guards every use of the communicator.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type roles struct {
	worker  bool
	workers *mpi.Comm
}

func assign(world *mpi.Comm) (r roles, err error) {
	r.worker = world.Rank() != 0
	color := mpi.Undefined
	if r.worker {
		color = 1
	}
	r.workers, err = world.Split(color, 0)
	return r, err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	r, err := assign(world)
	if err != nil {
		return err
	}
	defer r.workers.Free()
	if !r.worker {
		return nil
	}
	n, err := mpi.AllreduceValue(r.workers, 1, mpi.Sum)
	if err != nil {
		return err
	}
	if got, want := n, world.Size()-1; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
