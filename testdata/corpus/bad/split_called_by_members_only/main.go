// Only the ranks that want to join the new communicator call Split.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() > 0 { // BUG: collective
		workers, err := world.Split(1, world.Rank()) // BUG: collective
		if err != nil {
			return err
		}
		fmt.Println("worker", workers.Rank())
		return workers.Free()
	}
	return nil
}
