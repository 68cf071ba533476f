// Package krylov solves linear systems.
package krylov

import (
	"errors"
	"math"
	"time"

	"cases/good/app_conjugate_gradient/la"
)

// ErrDiverged is returned on all ranks alike.
var ErrDiverged = errors.New("diverged")

// CG is the preconditioned conjugate gradient method.
type CG struct {
	A, M          la.Operator
	Tolerance     float64
	MaxIterations int
	Monitor       func(iteration int, residual float64)
}

// Result describes a solve.
type Result struct {
	Iterations int
	Elapsed    time.Duration
}

// Solve finds x with Ax = b.
func (s CG) Solve(x, b *la.Vector) (res Result, err error) {
	defer func(start time.Time) { res.Elapsed = time.Since(start) }(time.Now())
	r, z, p, q := b.NewVector(), b.NewVector(), b.NewVector(), b.NewVector()
	clear(x.Local)
	copy(r.Local, b.Local)
	scale, err := b.Norm()
	if err != nil || scale == 0 {
		return res, err
	}
	previous := 1.0
	for ; res.Iterations < s.MaxIterations; res.Iterations++ {
		if err := s.M.Apply(z, r); err != nil {
			return res, err
		}
		rho, err := r.Dot(z)
		if err != nil {
			return res, err
		}
		if s.Monitor != nil {
			s.Monitor(res.Iterations, math.Sqrt(rho))
		}
		switch {
		case math.IsNaN(rho):
			return res, ErrDiverged
		case math.Sqrt(rho) < s.Tolerance*scale:
			return res, nil
		}
		z.Axpy(rho/previous, p)
		p, z = z, p
		if err := s.A.Apply(q, p); err != nil {
			return res, err
		}
		curvature, err := p.Dot(q)
		if err != nil {
			return res, err
		}
		x.Axpy(rho/curvature, p)
		r.Axpy(-rho/curvature, q)
		previous = rho
	}
	return res, ErrDiverged
}
