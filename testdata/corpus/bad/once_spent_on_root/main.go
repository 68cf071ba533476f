// The root spends the Once on a local set-up, so it skips the Bcast that the others run in it.
package main

import (
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var once sync.Once
	var seed int
	if world.Rank() == 0 { // BUG: collective
		once.Do(func() { seed = 42 }) // BUG: collective
	}
	var err error
	once.Do(func() { err = world.Bcast(&seed, 0) }) // BUG: collective
	return err
}
