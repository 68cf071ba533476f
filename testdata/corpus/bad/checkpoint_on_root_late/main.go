// After many steps the root alone gathers.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

var steps = flag.Int("steps", 5000, "")
var every = flag.Int("every", 1000, "")

func run(world *mpi.Comm) error {
	u := make([]float64, 1000)
	for step := 1; step <= *steps; step++ {
		for i := range u {
			u[i] += 0.5
		}
		if _, err := mpi.AllreduceValue(world, u[0], mpi.Sum); err != nil {
			return err
		}
		if step%*every == 0 && world.Rank() == 0 { // BUG: collective
			var all []float64
			if err := world.Gather(u, &all, 0); err != nil { // BUG: collective
				return err
			}
		}
	}
	return nil
}
