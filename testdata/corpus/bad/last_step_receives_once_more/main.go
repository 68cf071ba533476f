// The receiver's loop runs one step longer than the sender's.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const steps = 10000
	switch world.Rank() {
	case 0:
		for i := 1; i < steps && world.Size() > 1; i++ {
			if err := world.Send(i, 1, 0); err != nil { // BUG: deadlock
				return err
			}
		}
	case 1:
		for range steps {
			if _, err := world.Recv(new(int), 0, 0); err != nil { // BUG: deadlock
				return err
			}
		}
	}
	return nil
}
