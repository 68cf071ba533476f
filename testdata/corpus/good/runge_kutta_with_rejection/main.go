// An adaptive integrator behind an interface rejects steps by a reduced error.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type system interface {
	derivative(y, dy []float64) error
	errorNorm(e []float64) (float64, error)
}

type meanField struct{ *mpi.Comm }

func (m meanField) derivative(y, dy []float64) error {
	mean, err := mpi.AllreduceValue(m.Comm, y[0]/float64(m.Size()), mpi.Sum)
	for i := range y {
		dy[i] = mean - 3*y[i]
	}
	return err
}

func (m meanField) errorNorm(e []float64) (float64, error) {
	return mpi.AllreduceValue(m.Comm, math.Abs(e[0]), mpi.Max)
}

func integrate(s system, y []float64, end float64) error {
	k1, k2, trial, e := make([]float64, len(y)), make([]float64, len(y)), make([]float64, len(y)), make([]float64, len(y))
	for t, h := 0.0, 0.5; t < end; {
		if err := s.derivative(y, k1); err != nil {
			return err
		}
		for i := range y {
			trial[i] = y[i] + h*k1[i]
		}
		if err := s.derivative(trial, k2); err != nil {
			return err
		}
		for i := range y {
			e[i] = h * (k2[i] - k1[i]) / 2
		}
		norm, err := s.errorNorm(e)
		if err != nil {
			return err
		}
		if norm > 0.01 {
			h *= math.Max(0.2, 0.9*math.Sqrt(0.01/norm))
			continue
		}
		for i := range y {
			y[i] = trial[i] + e[i]
		}
		t, h = t+h, h*1.2
	}
	return nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		return integrate(meanField{c}, []float64{float64(c.Rank()) + rand.Float64()}, 1)
	})
}
