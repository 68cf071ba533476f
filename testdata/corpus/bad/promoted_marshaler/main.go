// The marshaler promoted from time.Time would drop the other field.
package main

import (
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type event struct {
	time.Time
	Energy float64
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	e := event{Energy: 3}
	return world.Bcast(&e, 0) // BUG: buftype
}
