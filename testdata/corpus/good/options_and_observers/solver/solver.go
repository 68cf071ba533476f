package solver

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Solver halves a distributed vector until it is small.
type Solver struct {
	comm            *mpi.Comm
	x               []float64
	tolerance, norm float64
	observers       []func(*Solver) error
}

type Option func(*Solver)

func WithTolerance(t float64) Option { return func(s *Solver) { s.tolerance = t } }

func WithObserver(f func(*Solver) error) Option {
	return func(s *Solver) { s.observers = append(s.observers, f) }
}

func New(c *mpi.Comm, opts ...Option) *Solver {
	s := &Solver{comm: c, x: []float64{float64(c.Rank() + 1)}, tolerance: 1e-6}
	for _, opt := range opts {
		opt(s)
	}
	return s
}

func (s *Solver) LastNorm() float64 { return s.norm }

func (s *Solver) Norm() (float64, error) {
	sum, err := mpi.AllreduceValue(s.comm, s.x[0]*s.x[0], mpi.Sum)
	return math.Sqrt(sum), err
}

func (s *Solver) Solve() (err error) {
	for {
		if s.norm, err = s.Norm(); err != nil || s.norm < s.tolerance {
			return err
		}
		for _, observe := range s.observers {
			if err := observe(s); err != nil {
				return err
			}
		}
		s.x[0] /= 2
	}
}
