// The root tests its own variable, and the others the copy that it broadcast.
package main

import (
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	start := time.Now()
	for {
		if world.Rank() == 0 {
			done := time.Since(start) > time.Millisecond
			if _, err := mpi.BcastValue(world, done, 0); err != nil {
				return err
			}
			if done {
				return nil
			}
		} else {
			done, err := mpi.BcastValue(world, false, 0)
			if err != nil || done {
				return err
			}
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
}
