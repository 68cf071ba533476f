// The root of the Bcast derives from ranks, but through an Allreduce.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	candidate := world.Size()
	if world.Rank() >= world.Size()/2 {
		candidate = world.Rank()
	}
	owner, err := mpi.AllreduceValue(world, candidate, mpi.Min)
	if err != nil {
		return err
	}
	got, err := mpi.BcastValue(world, world.Rank(), owner)
	if err != nil {
		return err
	}
	if got, want := got, world.Size()/2; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
