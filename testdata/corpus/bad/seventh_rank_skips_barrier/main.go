// Only jobs of more than six ranks have a rank that skips the barrier.
//
//corpus:run -n 8
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const ioRanks = 6

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() >= ioRanks { // BUG: collective
		return nil // BUG: collective
	}
	fmt.Println("writing stripe", world.Rank())
	return world.Barrier() // BUG: collective
}
