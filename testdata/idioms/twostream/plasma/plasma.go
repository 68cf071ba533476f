// Package plasma pushes electrons.
package plasma

import (
	"errors"
	"math"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"twostream/decomp"
	"twostream/field"
)

type Params struct {
	Cells, Particles int
	Dt, Drift        float64
}

type particle struct{ X, V float64 }

func (p particle) cell() int { return int(p.X) }

type Sim struct {
	Params
	line   *decomp.Line
	parts  []particle
	energy float64
}

// New loads two beams, bunched towards the left. It is local.
func New(c *mpi.Comm, p Params) (*Sim, error) {
	if p.Particles < 1 || !(p.Dt > 0 && p.Dt < 2) || !(math.Abs(p.Drift) < 1e6) {
		return nil, errors.New("plasma: parameters out of range")
	}
	l, err := decomp.New(c, p.Cells)
	if err != nil {
		return nil, err
	}
	s := &Sim{Params: p, line: l}
	for i := range p.Particles {
		u := (float64(i) + 0.5) / float64(p.Particles)
		q := particle{float64(p.Cells) * u * (0.5 + u/2), p.Drift * float64(1-i%2*2)}
		if l.Owner(q.cell()) == c.Rank() {
			s.parts = append(s.parts, q)
		}
	}
	return s, nil
}

// Step is collective.
func (s *Sim) Step() error {
	length, lo := float64(s.Cells), s.line.Lo()
	w := length / float64(s.Particles)
	rho := make([]float64, s.line.Len()+1)
	for _, p := range s.parts {
		i, f := p.cell()-lo, p.X-math.Floor(p.X)
		rho[i] -= w * (1 - f)
		rho[i+1] -= w * f
	}
	e, err := field.Solve(s.line, rho, s.Cells)
	if err != nil {
		return err
	}
	s.energy = 0
	for _, v := range e[1:] {
		s.energy += v * v / 2
	}
	for k := range s.parts {
		p := &s.parts[k]
		i, f := p.cell()-lo, p.X-math.Floor(p.X)
		p.V -= s.Dt * (e[i]*(1-f) + e[i+1]*f)
		p.X = math.Mod(math.Mod(p.X+s.Dt*p.V, length)+length, length)
	}
	s.parts, err = decomp.Relay(s.line, s.parts, particle.cell)
	return err
}

// Balance moves the walls if the fullest rank is over the limit. Collective.
func (s *Sim) Balance(limit float64) (moved bool, err error) {
	c := s.line.Comm
	most, err := mpi.AllreduceValue(c, len(s.parts), mpi.Max)
	if err != nil {
		return false, err
	}
	if float64(most*c.Size()) <= limit*float64(s.Particles) {
		return false, nil
	}
	cost := slices.Repeat([]int{1}, s.line.Len())
	for _, p := range s.parts {
		cost[p.cell()-s.line.Lo()]++
	}
	if err := s.line.Recut(cost); err != nil {
		return false, err
	}
	s.parts, err = decomp.Deal(s.line, s.parts, particle.cell)
	return true, err
}

type Tally struct {
	Count          int
	Kinetic, Field float64
}

var addTally = mpi.NewOp("tally", func(a, b Tally) Tally { return Tally{a.Count + b.Count, a.Kinetic + b.Kinetic, a.Field + b.Field} })

// Tally is collective; the result is valid on rank 0.
func (s *Sim) Tally() (sum Tally, err error) {
	t := Tally{Count: len(s.parts), Field: s.energy}
	for _, p := range s.parts {
		t.Kinetic += p.V * p.V / 2 * float64(s.Cells) / float64(s.Particles)
	}
	err = s.line.Comm.Reduce(t, &sum, addTally, 0)
	return sum, err
}
