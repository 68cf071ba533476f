//corpus:unseen

// A rank rebuilds only if its own atoms have moved.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type system struct {
	comm        *mpi.Comm
	me          int
	x, v, built []float64
	fixes       []fix
}

type fix interface {
	every() int
	apply(*system) error
}

type thermostat struct{ period int }

func (t thermostat) every() int { return t.period }

func (thermostat) apply(s *system) error {
	kinetic := 0.0
	for _, v := range s.v {
		kinetic += v * v
	}
	if err := s.comm.Allreduce(&kinetic, &kinetic, mpi.Sum); err != nil || kinetic == 0 {
		return err
	}
	for i := range s.v {
		s.v[i] /= math.Sqrt(kinetic)
	}
	return nil
}

type dump struct{}

func (dump) every() int { return 5 }

func (dump) apply(s *system) error {
	if s.me != 0 {
		return nil
	}
	_, err := fmt.Println(s.x)
	return err
}

func (s *system) moved() bool {
	for i, x := range s.x {
		if math.Abs(x-s.built[i]) > 0.3 {
			return true
		}
	}
	return false
}

func (s *system) rebuild() error {
	s.built = slices.Clone(s.x)
	return s.comm.Allgatherv(s.x, new([]float64), nil) // BUG: collective
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s := &system{comm: c, me: c.Rank(), fixes: []fix{thermostat{4}, dump{}}}
		for range 2 + c.Rank() {
			s.x, s.v = append(s.x, rand.Float64()), append(s.v, rand.NormFloat64())
		}
		if err := s.rebuild(); err != nil {
			return err
		}
		for step := range 30 {
			for i := range s.x {
				s.x[i] += 0.1 * s.v[i]
			}
			stale, err := mpi.AllreduceValue(c, s.moved(), mpi.Or) // BUG: collective
			if err != nil {
				return err
			}
			if stale && s.moved() { // BUG: collective
				if err := s.rebuild(); err != nil { // BUG: collective
					return err
				}
			}
			for _, f := range s.fixes {
				if step%f.every() != 0 {
					continue
				}
				if err := f.apply(s); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
