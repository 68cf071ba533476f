// Callbacks with collectives fire every few steps, and one without is registered on the root alone.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type callback struct {
	every int
	fn    func(step int) error
}

type simulation struct{ callbacks []callback }

func (s *simulation) on(every int, fn func(int) error) {
	s.callbacks = append(s.callbacks, callback{every, fn})
}

func (s *simulation) advance(steps int) error {
	for step := 1; step <= steps; step++ {
		for _, cb := range s.callbacks {
			if step%cb.every != 0 {
				continue
			}
			if err := cb.fn(step); err != nil {
				return err
			}
		}
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var sim simulation
	sim.on(2, func(int) error { return world.BarrierTag("checkpoint") })
	sim.on(3, func(step int) error {
		var energy float64
		return world.Reduce(float64(step), &energy, mpi.Sum, 0)
	})
	if world.Rank() == 0 {
		sim.on(1, func(step int) error {
			fmt.Println("step", step)
			return nil
		})
	}
	return sim.advance(7)
}
