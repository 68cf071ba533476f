package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func runPlain(world *mpi.Comm) error {
	for step := range steps {
		if err := world.Barrier(); err != nil {
			return err
		}
		if step == 1 && (!*bug || world.Rank() == 0) {
			//mpivet:ignore collective this is the fault that the example is about
			if err := checkpointPlain(world); err != nil {
				return err
			}
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	if world.Rank() == 0 {
		fmt.Println("finished", steps, "steps")
	}
	return nil
}

func checkpointPlain(world *mpi.Comm) error {
	return world.Barrier()
}
