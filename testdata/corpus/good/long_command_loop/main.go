// The root counts many steps, and the others follow until told to stop.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	more := true
	if world.Rank() == 0 {
		for range 5000 {
			if err := world.Bcast(&more, 0); err != nil {
				return err
			}
			if err := world.Barrier(); err != nil {
				return err
			}
		}
		more = false
		return world.Bcast(&more, 0)
	}
	for {
		if err := world.Bcast(&more, 0); err != nil || !more {
			return err
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
}
