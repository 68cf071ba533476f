// The manager hands out its tasks and forgets the stop message.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	if world.Rank() != 0 {
		for {
			var task int
			st, err := world.Recv(&task, 0, mpi.AnyTag) // BUG: deadlock
			if err != nil || st.Tag == 1 {
				return err
			}
			if err := world.Send(task*task, 0, 2); err != nil {
				return err
			}
		}
	}
	for task := range 1000 {
		worker := 1 + task%(world.Size()-1)
		if err := world.Send(task, worker, 0); err != nil {
			return err
		}
		if _, err := world.Recv(new(int), worker, 2); err != nil {
			return err
		}
	}
	return nil // BUG: deadlock
}
