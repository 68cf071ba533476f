// Package krylov has conjugate gradient solvers with Jacobi preconditioning.
package krylov

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"

	"fem/internal/shared"
)

// An Operator is symmetric and positive definite. Apply is called by all ranks.
type Operator interface {
	Apply(y, x []float64) error
	Precondition(z, r []float64)
}

// A Method solves A x = b from x = 0, and returns the number of iterations.
type Method func(f *shared.Interface, a Operator, x, b []float64, rtol float64) (int, error)

// Methods are the solvers by name.
var Methods = map[string]Method{"cg": CG, "pipecg": PipeCG}

// ErrStalled is returned on all ranks together.
var ErrStalled = errors.New("no convergence")

const maxIter = 5000

func axpy(y []float64, a float64, x []float64) {
	for i := range y {
		y[i] += a * x[i]
	}
}

func xpay(y []float64, a float64, x []float64) {
	for i := range y {
		y[i] = x[i] + a*y[i]
	}
}

// CG is the method of Hestenes and Stiefel.
func CG(f *shared.Interface, a Operator, x, b []float64, rtol float64) (int, error) {
	vec := func() []float64 { return make([]float64, len(b)) }
	r, z, p, q := vec(), vec(), vec(), vec()
	clear(x)
	copy(r, b)
	var first, old float64
	for it := range maxIter {
		a.Precondition(z, r)
		rz, err := f.Dot(r, z)
		if err != nil {
			return it, err
		}
		if it == 0 {
			first, old = rz, rz
		}
		if rz <= rtol*rtol*first {
			return it, nil
		}
		xpay(p, rz/old, z)
		if err := a.Apply(q, p); err != nil {
			return it, err
		}
		pq, err := f.Dot(p, q)
		if err != nil {
			return it, err
		}
		axpy(x, rz/pq, p)
		axpy(r, -rz/pq, q)
		old = rz
	}
	return maxIter, ErrStalled
}

// PipeCG is Ghysels and Vanroose's variant, which hides its one reduction behind the product.
func PipeCG(f *shared.Interface, a Operator, x, b []float64, rtol float64) (int, error) {
	vec := func() []float64 { return make([]float64, len(b)) }
	r, u, w, m, n := vec(), vec(), vec(), vec(), vec()
	z, q, s, p := vec(), vec(), vec(), vec()
	clear(x)
	copy(r, b)
	a.Precondition(u, r)
	if err := a.Apply(w, u); err != nil {
		return 0, err
	}
	var first, old, alpha float64
	dots := make([]float64, 2)
	for it := range maxIter {
		dots[0], dots[1] = f.LocalDot(r, u), f.LocalDot(w, u)
		req := f.Comm.Iallreduce(dots, dots, mpi.Sum)
		a.Precondition(m, w)
		applyErr := a.Apply(n, m)
		if _, err := req.Wait(); err != nil || applyErr != nil {
			return it, errors.Join(err, applyErr)
		}
		gamma, delta := dots[0], dots[1]
		beta := 0.0
		if it == 0 {
			first, alpha = gamma, gamma/delta
		} else {
			beta = gamma / old
			alpha = gamma / (delta - beta*gamma/alpha)
		}
		if gamma <= rtol*rtol*first {
			return it, nil
		}
		xpay(z, beta, n)
		xpay(q, beta, m)
		xpay(s, beta, w)
		xpay(p, beta, u)
		axpy(x, alpha, p)
		axpy(r, -alpha, s)
		axpy(u, -alpha, q)
		axpy(w, -alpha, z)
		old = gamma
	}
	return maxIter, ErrStalled
}
