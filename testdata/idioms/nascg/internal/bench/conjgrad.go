package bench

import (
	"math"

	"nascg/internal/matrix"
)

type workspace struct {
	a          *matrix.Matrix
	z, p, q, r []float64
}

func newWorkspace(a *matrix.Matrix) *workspace {
	return &workspace{a, a.NewVector(), a.NewVector(), a.NewVector(), a.NewVector()}
}

// conjGrad solves A z = x approximately and returns ||x - A z||.
func (w *workspace) conjGrad(x []float64, maxit int, tol float64) (float64, error) {
	clear(w.z)
	copy(w.r, x)
	copy(w.p, x)
	rho, err := w.a.Dot(w.r, w.r)
	if err != nil {
		return 0, err
	}
	tol = max(tol, 1e-100)
	for range maxit {
		if err := w.a.Apply(w.q, w.p); err != nil {
			return 0, err
		}
		d, err := w.a.Dot(w.p, w.q)
		if err != nil {
			return 0, err
		}
		alpha, rho0 := rho/d, rho
		for j := range w.z {
			w.z[j] += alpha * w.p[j]
			w.r[j] -= alpha * w.q[j]
		}
		if rho, err = w.a.Dot(w.r, w.r); err != nil {
			return 0, err
		}
		// Every process row holds the same vector and so gets the same rho.
		if math.Sqrt(rho) < tol {
			break
		}
		beta := rho / rho0
		for j := range w.p {
			w.p[j] = w.r[j] + beta*w.p[j]
		}
	}
	if err := w.a.Apply(w.r, w.z); err != nil {
		return 0, err
	}
	for j := range w.r {
		w.r[j] -= x[j]
	}
	sum, err := w.a.Dot(w.r, w.r)
	return math.Sqrt(sum), err
}
