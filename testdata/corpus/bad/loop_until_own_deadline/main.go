// Every rank watches its own clock to decide whether to take another step.
//
//corpus:unseen
package main

import (
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	deadline := time.Now().Add(20 * time.Millisecond)
	for time.Now().Before(deadline) { // BUG: collective
		if err := world.Barrier(); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
