// The manager deals many tasks in turn, and each worker knows how many are its own.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const tasks = 4001
	workers := world.Size() - 1
	if workers == 0 {
		return nil
	}
	if world.Rank() == 0 {
		for t := range tasks {
			if err := world.Send(t, 1+t%workers, 0); err != nil {
				return err
			}
		}
	} else {
		for t := world.Rank() - 1; t < tasks; t += workers {
			if _, err := world.Recv(new(int), 0, 0); err != nil {
				return err
			}
		}
	}
	return world.Barrier()
}
