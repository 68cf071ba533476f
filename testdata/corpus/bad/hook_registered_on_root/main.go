// A hook that reduces is registered on the root alone.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type simulation struct{ hooks []func(step int) error }

func (s *simulation) advance(steps int) error {
	for step := range steps {
		for _, hook := range s.hooks { // BUG: collective
			if err := hook(step); err != nil { // BUG: collective
				return err
			}
		}
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var sim simulation
	if world.Rank() == 0 { // BUG: collective
		sim.hooks = append(sim.hooks, func(step int) error { // BUG: collective
			var energy float64
			return world.Reduce(float64(step), &energy, mpi.Sum, 0) // BUG: collective
		})
	}
	return sim.advance(3) // BUG: collective
}
