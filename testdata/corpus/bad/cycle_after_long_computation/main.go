// A hundred million local steps and a data-dependent loop come before a receive cycle.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func work(seed float64) float64 {
	for range 100_000_000 {
		seed += 1e-9
	}
	for seed > 1e-6 {
		seed = math.Sqrt(seed) * 1e-4
	}
	return seed
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	mine := work(rand.Float64())
	var theirs float64
	if _, err := world.Recv(&theirs, left, 0); err != nil { // BUG: deadlock
		return err
	}
	return world.Send(mine, right, 0) // BUG: deadlock
}
