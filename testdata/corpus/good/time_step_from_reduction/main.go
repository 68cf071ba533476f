// Simulated time advances by an agreed step, in a struct beside local state.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

type sim struct {
	c       *mpi.Comm
	t, next float64
	u       []float64
	steps   int
}

func (s *sim) step() error {
	fastest := 0.0
	for i := range s.u {
		s.u[i] += rand.Float64()
		fastest = math.Max(fastest, s.u[i])
	}
	fastest, err := mpi.AllreduceValue(s.c, fastest, mpi.Max)
	s.t += 1 / fastest
	s.steps++
	return err
}
func run(world *mpi.Comm) error {
	s := sim{c: world, u: make([]float64, 1000+world.Rank())}
	for s.t < 2 {
		if err := s.step(); err != nil {
			return err
		}
		if s.t >= s.next || s.steps%10 == 0 {
			s.next += 0.5
			if err := world.Barrier(); err != nil {
				return err
			}
		}
	}
	return nil
}
