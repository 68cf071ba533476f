// Twostream is a 1-D electrostatic particle-in-cell code with moving domain walls.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"twostream/plasma"
)

func main() {
	var p plasma.Params
	flag.IntVar(&p.Cells, "cells", 48, "grid cells")
	flag.IntVar(&p.Particles, "particles", 3000, "electrons")
	flag.Float64Var(&p.Dt, "dt", 0.2, "time step")
	flag.Float64Var(&p.Drift, "drift", 4, "beam speed, in cells per unit of time")
	steps := flag.Int("steps", 40, "time steps")
	every := flag.Int("balance", 5, "steps between load checks; 0 for none")
	limit := flag.Float64("imbalance", 1.1, "greatest load over mean load that is tolerated")
	flag.Parse()

	mpi.Main(func(world *mpi.Comm) error {
		sim, err := plasma.New(world, p)
		if err != nil {
			return err
		}
		moves := 0
		for step := range *steps {
			if *every > 0 && step%*every == 0 {
				moved, err := sim.Balance(*limit)
				if err != nil {
					return err
				}
				if moved {
					moves++
				}
			}
			if err := sim.Step(); err != nil {
				return fmt.Errorf("step %d: %w", step, err)
			}
		}
		t, err := sim.Tally()
		if err != nil {
			return err
		}
		if world.Rank() != 0 {
			return nil
		}
		if t.Count != p.Particles {
			return fmt.Errorf("%d of %d particles are left", t.Count, p.Particles)
		}
		fmt.Printf("kinetic %.4f, field %.4f, %d rebalances\n", t.Kinetic, t.Field, moves)
		return nil
	})
}
