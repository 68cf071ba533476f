// The next state is chosen by this rank's own defect.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type solver struct {
	comm   *mpi.Comm
	defect float64
	cycles int
	err    error
}

type state func(*solver) state

func smooth(s *solver) state {
	s.defect *= 0.3 + 0.2*rand.Float64()
	return measure
}

func measure(s *solver) state {
	var worst float64
	switch worst, s.err = mpi.AllreduceValue(s.comm, s.defect, mpi.Max); { // BUG: collective
	case s.err != nil, worst < 0.01:
		return nil
	case s.defect > 10: // BUG: collective
		return coarsen
	}
	s.cycles++
	return smooth
}

func coarsen(s *solver) state {
	s.cycles++
	if s.err = s.comm.Bcast(&s.defect, 0); s.err != nil { // BUG: collective
		return nil // BUG: collective
	}
	return smooth
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s := &solver{comm: c, defect: float64(1 + 50*c.Rank())}
		for next := smooth; next != nil; { // BUG: collective
			next = next(s) // BUG: collective
		}
		return s.err
	})
}
