// The sender skips small values, but the receiver always waits.
//
//corpus:unseen
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	x := rand.Float64()
	if world.Rank() == 1 && x > 0.5 { // BUG: deadlock
		return world.Send(x, 0, 0) // BUG: deadlock
	}
	if world.Rank() == 0 {
		_, err := world.Recv(&x, 1, 0) // BUG: deadlock
		return err
	}
	return nil
}
