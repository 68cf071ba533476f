// Package fem has the operator of linear elements, kept as element matrices.
package fem

import (
	"math"
	"slices"

	"seepage/internal/mesh"
	"seepage/internal/sf"
)

type element struct {
	v [3]int
	a [3][3]float64
}

// Operator is the stiffness matrix plus a diagonal.
type Operator struct {
	Mesh  *mesh.Mesh
	Mass  []float64 // lumped
	Shift []float64

	inner, rim []element // without and with ghosts
	x, y       []float64
}

// Assemble is collective.
func Assemble(m *mesh.Mesh) (*Operator, error) {
	n := len(m.Verts)
	op := &Operator{Mesh: m, Shift: make([]float64, m.Owned), x: make([]float64, n), y: make([]float64, n)}
	mass := make([]float64, n)
	for _, t := range m.Tris {
		var gx, gy [3]float64
		for c := range 3 {
			p, q := m.Verts[t.V[(c+1)%3]], m.Verts[t.V[(c+2)%3]]
			gx[c], gy[c] = p.Y-q.Y, q.X-p.X
		}
		area := math.Abs(gx[0]*gy[1]-gx[1]*gy[0]) / 2
		e := element{v: t.V}
		for i := range 3 {
			mass[t.V[i]] += area / 3
			for j := range 3 {
				e.a[i][j] = t.K * (gx[i]*gx[j] + gy[i]*gy[j]) / (4 * area)
			}
		}
		if slices.Max(t.V[:]) < m.Owned {
			op.inner = append(op.inner, e)
		} else {
			op.rim = append(op.rim, e)
		}
	}
	op.Mass = mass[:m.Owned]
	return op, sf.Add(m.Forest, mass)
}

func (op *Operator) sweep(elements []element) {
	for k := range elements {
		e := &elements[k]
		for i, v := range e.v {
			op.y[v] += e.a[i][0]*op.x[e.v[0]] + e.a[i][1]*op.x[e.v[1]] + e.a[i][2]*op.x[e.v[2]]
		}
	}
}

// Mult sets y to A x. It involves the neighbours.
func (op *Operator) Mult(y, x []float64) error {
	copy(op.x, x)
	clear(op.y)
	end := sf.BcastBegin(op.Mesh.Forest, op.x)
	op.sweep(op.inner)
	if err := end(); err != nil {
		return err
	}
	op.sweep(op.rim)
	if err := sf.Add(op.Mesh.Forest, op.y); err != nil {
		return err
	}
	for i := range y {
		y[i] = op.y[i] + op.Shift[i]*x[i]
	}
	return nil
}

// Diagonal involves the neighbours.
func (op *Operator) Diagonal() ([]float64, error) {
	d := make([]float64, len(op.x))
	copy(d, op.Shift)
	for _, e := range slices.Concat(op.inner, op.rim) {
		for i, v := range e.v {
			d[v] += e.a[i][i]
		}
	}
	return d[:op.Mesh.Owned], sf.Add(op.Mesh.Forest, d)
}

// CoarseRows sums this rank's elements by the parts of their vertices, into a dense matrix.
func (op *Operator) CoarseRows() ([]float64, error) {
	me, n := op.Mesh.Comm.Rank(), op.Mesh.Comm.Size()
	part := slices.Repeat([]int{me}, len(op.x))
	if err := sf.Bcast(op.Mesh.Forest, part); err != nil {
		return nil, err
	}
	dense := make([]float64, n*n)
	for _, e := range slices.Concat(op.inner, op.rim) {
		for i, v := range e.v {
			for j, w := range e.v {
				dense[part[v]*n+part[w]] += e.a[i][j]
			}
		}
	}
	for _, s := range op.Shift {
		dense[me*n+me] += s
	}
	return dense, nil
}
