// Package transport moves one solute by upwind advection and dispersion.
package transport

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"aquifer/internal/flow"
	"aquifer/site"
	"aquifer/strip"
)

// Plume is the dissolved mass.
type Plume struct {
	Conc   strip.Field
	Added  float64 // net mass that has entered my cells from wells and boundaries
	flow   *flow.Flow
	pore   float64
	mixing float64
}

// New starts with clean water.
func New(f *flow.Flow, s *site.Site) *Plume {
	wet := s.Porosity * s.Thickness
	return &Plume{Conc: f.Field(), flow: f, pore: wet * s.Cell * s.Cell, mixing: wet * s.Dispersion}
}

// substeps is the number of explicit steps that keeps every cell stable.
func (p *Plume) substeps(dt float64, wells []site.Well) (int, error) {
	f := p.flow
	worst := 0.0
	f.Each(func(i, j, k int) {
		cond, head := f.Boundary(i, k)
		out := max(0, cond*(f.Head[k]-head))
		f.Neighbours(i, j, func(l int) {
			out += p.mixing + max(0, f.Conductance(k, l)*(f.Head[k]-f.Head[l]))
		})
		for _, w := range wells {
			if w.I == i && w.J == j {
				out += max(0, -w.Rate)
			}
		}
		worst = max(worst, out)
	})
	n := 1 + int(math.Floor(dt*worst/(0.8*p.pore)))
	return mpi.AllreduceValue(f.Comm, n, mpi.Max)
}

// Advance covers one flow step.
func (p *Plume) Advance(dt float64, wells []site.Well) error {
	f, c := p.flow, p.Conc
	n, err := p.substeps(dt, wells)
	if err != nil {
		return err
	}
	h := dt / float64(n)
	gain := f.Field()
	for range n {
		if err := f.Refresh(c); err != nil {
			return err
		}
		f.Each(func(i, j, k int) {
			cond, head := f.Boundary(i, k)
			gain[k] = -max(0, cond*(f.Head[k]-head)) * c[k]
			p.Added += h * gain[k]
			f.Neighbours(i, j, func(l int) {
				q := f.Conductance(k, l) * (f.Head[l] - f.Head[k])
				gain[k] += max(q, 0)*c[l] + min(q, 0)*c[k] + p.mixing*(c[l]-c[k])
			})
		})
		for _, w := range wells {
			if f.Has(w.J) {
				k := f.Index(w.I, w.J)
				source := max(w.Rate, 0)*w.Conc + min(w.Rate, 0)*c[k]
				gain[k] += source
				p.Added += h * source
			}
		}
		f.Each(func(_, _, k int) { c[k] += h * gain[k] / p.pore })
	}
	return nil
}

// Mass is the solute in my cells.
func (p *Plume) Mass() float64 {
	sum := 0.0
	for _, c := range p.flow.Own(p.Conc) {
		sum += c * p.pore
	}
	return sum
}
