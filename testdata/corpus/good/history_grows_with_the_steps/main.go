// A history grows in a long loop, and its length sizes a later collective.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const steps = 2500
	var history []float64
	count := 0
	for step := range steps {
		if step%500 == 499 {
			history = append(history, 1)
			count++
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	if err := world.Allreduce(history, make([]float64, steps/500), mpi.Sum); err != nil {
		return err
	}
	return world.Bcast(&count, count-5)
}
