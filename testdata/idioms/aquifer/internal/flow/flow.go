// Package flow solves the confined flow equation by backward Euler and conjugate gradients.
package flow

import (
	"errors"

	"aquifer/site"
	"aquifer/strip"
)

// Flow is the state of the flow process.
type Flow struct {
	*strip.Strip
	Head, Old strip.Field
	trans     strip.Field
	site      *site.Site
}

// New starts from a uniform gradient.
func New(st *strip.Strip, s *site.Site) (*Flow, error) {
	var whole []float64
	if st.Root() {
		whole = s.Transmissivity()
	}
	trans, err := st.Distribute(whole)
	if err != nil {
		return nil, err
	}
	f := &Flow{Strip: st, Head: st.Field(), Old: st.Field(), trans: trans, site: s}
	st.Each(func(i, _, k int) {
		f.Head[k] = s.HeadWest + (s.HeadEast-s.HeadWest)*(float64(i)+0.5)/float64(s.NX)
	})
	return f, nil
}

// Conductance is the harmonic mean across a face.
func (f *Flow) Conductance(k, l int) float64 {
	return 2 * f.trans[k] * f.trans[l] / (f.trans[k] + f.trans[l])
}

// Boundary gives the conductance to a fixed head, if the cell is beside one.
func (f *Flow) Boundary(i, k int) (cond, head float64) {
	switch i {
	case 0:
		return 2 * f.trans[k], f.site.HeadWest
	case f.NX - 1:
		return 2 * f.trans[k], f.site.HeadEast
	}
	return 0, 0
}

// Capacity is the water that a cell releases per metre of head.
func (f *Flow) Capacity() float64 { return f.site.Storage * f.site.Cell * f.site.Cell }

func (f *Flow) applyRow(j int, x, y strip.Field, dt float64) {
	for i := range f.NX {
		k := f.Index(i, j)
		cond, _ := f.Boundary(i, k)
		sum := (f.Capacity()/dt + cond) * x[k]
		f.Neighbours(i, j, func(l int) { sum += f.Conductance(k, l) * (x[k] - x[l]) })
		y[k] = sum
	}
}

// apply computes y = Ax, the inner rows while the ghosts travel.
func (f *Flow) apply(x, y strip.Field, dt float64) error {
	ghosts := f.Begin(x)
	last := f.J0 + f.Rows - 1
	for j := f.J0 + 1; j < last; j++ {
		f.applyRow(j, x, y, dt)
	}
	if err := ghosts.End(); err != nil {
		return err
	}
	f.applyRow(f.J0, x, y, dt)
	f.applyRow(last, x, y, dt)
	return nil
}

// Step advances the heads, and returns the number of iterations.
func (f *Flow) Step(dt, tol float64, wells []site.Well) (int, error) {
	copy(f.Old, f.Head)
	r, p, q := f.Field(), f.Field(), f.Field()
	if err := f.apply(f.Head, q, dt); err != nil {
		return 0, err
	}
	f.Each(func(i, _, k int) {
		cond, head := f.Boundary(i, k)
		r[k] = f.Capacity()/dt*f.Old[k] + cond*head - q[k]
	})
	for _, w := range wells {
		if f.Has(w.J) {
			r[f.Index(w.I, w.J)] += w.Rate
		}
	}
	copy(p, r)
	rr, err := f.Dot(r, r)
	if err != nil {
		return 0, err
	}
	goal := tol * tol * rr
	for it := range 100 + 20*f.NX*f.NY {
		if rr <= goal {
			return it, f.Refresh(f.Head)
		}
		if err := f.apply(p, q, dt); err != nil {
			return it, err
		}
		pq, err := f.Dot(p, q)
		if err != nil {
			return it, err
		}
		alpha := rr / pq
		f.Each(func(_, _, k int) {
			f.Head[k] += alpha * p[k]
			r[k] -= alpha * q[k]
		})
		next, err := f.Dot(r, r)
		if err != nil {
			return it, err
		}
		beta := next / rr
		f.Each(func(_, _, k int) { p[k] = r[k] + beta*p[k] })
		rr = next
	}
	return 0, errors.New("the flow solver did not converge")
}
