// The root opts out of the split and then uses the nil communicator.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func workers(world *mpi.Comm) (*mpi.Comm, error) {
	color := 0
	if world.Rank() == 0 { // BUG: lifecycle
		color = mpi.Undefined // BUG: lifecycle
	}
	return world.Split(color, 0) // BUG: lifecycle
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	team, err := workers(world) // BUG: lifecycle
	if err != nil {
		return err
	}
	defer team.Free()
	fmt.Println("team of", team.Size()) // BUG: lifecycle
	return nil
}
