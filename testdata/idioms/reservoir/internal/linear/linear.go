// Package linear solves five-point systems of 2x2 blocks by BiCGStab.
package linear

import (
	"errors"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"reservoir/internal/grid"
)

// ErrStalled means that the iteration did not converge. All ranks get it together.
var ErrStalled = errors.New("linear solver stalled")

// Pair holds a cell's two unknowns, or its two equations.
type Pair [2]float64

// Block couples two pairs.
type Block [2]Pair

func (a Block) apply(x Pair) Pair {
	return Pair{a[0][0]*x[0] + a[0][1]*x[1], a[1][0]*x[0] + a[1][1]*x[1]}
}

func (a Block) inverse() Block {
	d := a[0][0]*a[1][1] - a[0][1]*a[1][0]
	return Block{{a[1][1] / d, -a[0][1] / d}, {-a[1][0] / d, a[0][0] / d}}
}

func (x Pair) plus(s float64, y Pair) Pair { return Pair{x[0] + s*y[0], x[1] + s*y[1]} }

// Matrix is the Jacobian's rows for the owned cells.
type Matrix struct {
	Diag []Block
	Off  [][4]Block
	g    *grid.Grid
	inv  []Block
}

// NewMatrix allocates a zero matrix.
func NewMatrix(g *grid.Grid) *Matrix {
	n := g.Len()
	return &Matrix{Diag: make([]Block, n), Off: make([][4]Block, n), inv: make([]Block, n), g: g}
}

func (m *Matrix) mult(y, x []Pair) error {
	if err := grid.Update(m.g, x); err != nil {
		return err
	}
	offsets := m.g.Offsets()
	for _, c := range m.g.Owned {
		sum := m.Diag[c].apply(x[c])
		for f, o := range offsets {
			sum = sum.plus(1, m.Off[c][f].apply(x[c+o]))
		}
		y[c] = sum
	}
	return nil
}

// precondition is one symmetric Gauss-Seidel sweep inside the rank's block.
func (m *Matrix) precondition(z, r []Pair) {
	clear(z)
	offsets := m.g.Offsets()
	relax := func(c int) {
		sum := r[c]
		for f, o := range offsets {
			sum = sum.plus(-1, m.Off[c][f].apply(z[c+o]))
		}
		z[c] = m.inv[c].apply(sum)
	}
	for _, c := range m.g.Owned {
		relax(c)
	}
	for k := len(m.g.Owned) - 1; k >= 0; k-- {
		relax(m.g.Owned[k])
	}
}

func (m *Matrix) localDot(x, y []Pair) float64 {
	var s float64
	for _, c := range m.g.Owned {
		s += x[c][0]*y[c][0] + x[c][1]*y[c][1]
	}
	return s
}

// dots returns x.y and x.x with one reduction.
func (m *Matrix) dots(x, y []Pair) (xy, xx float64, err error) {
	s := [2]float64{m.localDot(x, y), m.localDot(x, x)}
	err = m.g.Comm.Allreduce(&s, &s, mpi.Sum)
	return s[0], s[1], err
}

// Solve reduces the residual of m x = b by the factor tol.
func (m *Matrix) Solve(b []Pair, tol float64, maxIter int) ([]Pair, error) {
	vec := func() []Pair { return make([]Pair, len(b)) }
	x, r, p, v, z, t := vec(), vec(), vec(), vec(), vec(), vec()
	copy(r, b)
	for _, c := range m.g.Owned {
		m.inv[c] = m.Diag[c].inverse()
	}
	rhoOld, alpha, omega, target := 1.0, 1.0, 1.0, 0.0
	for it := range maxIter {
		rho, rr, err := m.dots(r, b)
		if err != nil {
			return nil, err
		}
		if it == 0 {
			target = tol * tol * rr
		}
		if rr <= target {
			return x, nil
		}
		if rho == 0 || math.IsNaN(rr) {
			break
		}
		beta := rho / rhoOld * alpha / omega
		for _, c := range m.g.Owned {
			p[c] = r[c].plus(beta, p[c].plus(-omega, v[c]))
		}
		m.precondition(z, p)
		if err := m.mult(v, z); err != nil {
			return nil, err
		}
		vb, _, err := m.dots(v, b)
		if err != nil {
			return nil, err
		}
		alpha = rho / vb
		for _, c := range m.g.Owned {
			x[c], r[c] = x[c].plus(alpha, z[c]), r[c].plus(-alpha, v[c])
		}
		m.precondition(z, r)
		if err := m.mult(t, z); err != nil {
			return nil, err
		}
		tr, tt, err := m.dots(t, r)
		if err != nil {
			return nil, err
		}
		if tt == 0 {
			return x, nil
		}
		omega, rhoOld = tr/tt, rho
		for _, c := range m.g.Owned {
			x[c], r[c] = x[c].plus(omega, z[c]), r[c].plus(-omega, t[c])
		}
	}
	return nil, ErrStalled
}
