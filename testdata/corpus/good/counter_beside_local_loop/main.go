// A counter goes up once for each sweep, whatever the local loop does.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	cells := make([]float64, 500+100*world.Rank())
	sweeps := 0
	for range 3000 {
		for i := range cells {
			if cells[i] += rand.Float64(); cells[i] > 5 {
				cells[i] = 0
			}
		}
		sweeps++
	}
	for range sweeps / 1000 {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
