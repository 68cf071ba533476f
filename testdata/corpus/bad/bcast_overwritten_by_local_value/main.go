// The step count is broadcast and then adjusted by each rank for itself.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type params struct {
	Steps int
	Dt    float64
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	p := params{Steps: 4, Dt: 0.1}
	if err := world.Bcast(&p, 0); err != nil {
		return err
	}
	p.Steps += world.Rank() % 2 // BUG: collective
	for range p.Steps {         // BUG: collective
		if err := world.Barrier(); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
