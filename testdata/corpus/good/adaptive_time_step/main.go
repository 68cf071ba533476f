// The time step is a reduced minimum, so simulated time is the same everywhere.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type state struct {
	time, dt float64
	speed    float64
}

func (s *state) limit(c *mpi.Comm) error {
	s.dt = 0.5 / s.speed
	return c.Allreduce(s.dt, &s.dt, mpi.Min)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	s := &state{speed: 1 + rand.Float64()}
	nextOutput := 0.0
	for s.time < 2 {
		if err := s.limit(world); err != nil {
			return err
		}
		s.time += s.dt
		if s.time >= nextOutput {
			if err := world.BarrierTag(fmt.Sprintf("output at %.2f", s.time)); err != nil {
				return err
			}
			nextOutput++
		}
	}
	return nil
}
