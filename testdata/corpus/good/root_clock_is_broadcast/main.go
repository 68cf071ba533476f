// The root's clock decides for everyone.
package main

import (
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	deadline := time.Now().Add(5 * time.Millisecond)
	for {
		more := time.Now().Before(deadline)
		if err := world.Bcast(&more, 0); err != nil {
			return err
		}
		if !more {
			return nil
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
}
