// Package linear solves systems with the stiffness matrix.
package linear

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"drumhead/internal/deck"
	"drumhead/internal/fem"
	"drumhead/internal/seam"
)

// A smoother sets z to an approximate solution for r.
type smoother func(z, r []float64) error

func jacobi(diag []float64) smoother {
	return func(z, r []float64) error {
		floats.DivTo(z, r, diag)
		return nil
	}
}

// chebyshev damps the upper part of the scaled spectrum, which ends below 2.
func chebyshev(k *fem.Matrix, diag []float64) smoother {
	const centre, width, degree = 1.05, 1.0, 3
	step, kz := make([]float64, len(diag)), make([]float64, len(diag))
	return func(z, r []float64) error {
		floats.Scale(1/centre, floats.DivTo(step, r, diag))
		copy(z, step)
		rho := width / centre
		for range degree - 1 {
			if err := k.Apply(kz, z); err != nil {
				return err
			}
			next := 1 / (2*centre/width - rho)
			for i := range z {
				step[i] = next*rho*step[i] + 2*next/width*(r[i]-kz[i])/diag[i]
				z[i] += step[i]
			}
			rho = next
		}
		return nil
	}
}

// CG is the preconditioned method of conjugate gradients.
type CG struct {
	Steps int

	k          *fem.Matrix
	seam       *seam.Seam
	smooth     smoother
	limits     deck.Limits
	r, z, p, q []float64
}

// NewCG is collective, as is Solve.
func NewCG(k *fem.Matrix, s *seam.Seam, ctl deck.Control) (*CG, error) {
	diag, err := k.Diagonal()
	if err != nil {
		return nil, err
	}
	work := func() []float64 { return make([]float64, len(diag)) }
	cg := &CG{k: k, seam: s, limits: ctl.Linear, smooth: jacobi(diag), r: work(), z: work(), p: work(), q: work()}
	if ctl.Precond == deck.Chebyshev {
		cg.smooth = chebyshev(k, diag)
	}
	return cg, nil
}

// Solve improves the guess x.
func (cg *CG) Solve(x, b []float64) error {
	if err := cg.k.Apply(cg.q, x); err != nil {
		return err
	}
	floats.SubTo(cg.r, b, cg.q)
	bb, err := cg.seam.Dot(b, b)
	if err != nil {
		return err
	}
	goal := cg.limits.Tolerance * cg.limits.Tolerance * bb
	clear(cg.p)
	last := 1.0
	for range cg.limits.Iterations {
		if err := cg.smooth(cg.z, cg.r); err != nil {
			return err
		}
		dots := []float64{cg.seam.Partial(cg.r, cg.r), cg.seam.Partial(cg.r, cg.z)}
		if err := cg.seam.Total(dots); err != nil {
			return err
		}
		if dots[0] <= goal {
			return nil
		}
		floats.AddScaledTo(cg.p, cg.z, dots[1]/last, cg.p)
		if err := cg.k.Apply(cg.q, cg.p); err != nil {
			return err
		}
		pq, err := cg.seam.Dot(cg.p, cg.q)
		if err != nil {
			return err
		}
		last = dots[1]
		floats.AddScaled(x, last/pq, cg.p)
		floats.AddScaled(cg.r, -last/pq, cg.q)
		cg.Steps++
	}
	return fmt.Errorf("no convergence in %d CG steps", cg.limits.Iterations)
}
