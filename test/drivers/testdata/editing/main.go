package main

import (
	"fmt"

	"editing/stats"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() > 0 {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	if world.Rank() == 0 {
		return stats.Log(world)
	}
	return nil
}

// Receive is for another program's use.
func Receive(c *mpi.Comm, into *float64) error {
	_, err := c.Recv(into, 0, 1)
	fmt.Println(*into)
	return err
}
