// Package fem has the matrices of linear triangles, kept element by element.
package fem

import (
	"math"

	"drumhead/internal/mesh"
	"drumhead/internal/seam"
)

type element struct {
	dof [3]int // -1 for a clamped corner
	a   [3][3]float64
}

// Matrix is never assembled across ranks. Its methods involve the neighbours.
type Matrix struct {
	elements []element
	seam     *seam.Seam
}

// Build returns the stiffness and the consistent mass.
func Build(p *mesh.Part, s *seam.Seam, tension float64) (k, m *Matrix) {
	k, m = &Matrix{seam: s}, &Matrix{seam: s}
	for _, t := range p.Triangles {
		var ke, me element
		var b, c [3]float64
		for i, n := range t.Corner {
			next, last := t.Corner[(i+1)%3], t.Corner[(i+2)%3]
			b[i], c[i] = next.Y-last.Y, last.X-next.X
			ke.dof[i] = -1
			if !n.Clamped {
				ke.dof[i] = p.Local[n.ID]
			}
		}
		me.dof = ke.dof
		area := math.Abs(b[0]*c[1]-b[1]*c[0]) / 2
		for i := range 3 {
			for j := range 3 {
				ke.a[i][j] = tension * (b[i]*b[j] + c[i]*c[j]) / (4 * area)
				me.a[i][j] = t.Density * area / 12
			}
			me.a[i][i] *= 2
		}
		k.elements, m.elements = append(k.elements, ke), append(m.elements, me)
	}
	return k, m
}

// Apply sets y to the product with a consistent x.
func (m *Matrix) Apply(y, x []float64) error {
	clear(y)
	for _, e := range m.elements {
		for i, row := range e.dof {
			for j, col := range e.dof {
				if row >= 0 && col >= 0 {
					y[row] += e.a[i][j] * x[col]
				}
			}
		}
	}
	return m.seam.Sum(y)
}

func (m *Matrix) Diagonal() ([]float64, error) {
	d := make([]float64, len(m.seam.Owned))
	for _, e := range m.elements {
		for i, row := range e.dof {
			if row >= 0 {
				d[row] += e.a[i][i]
			}
		}
	}
	return d, m.seam.Sum(d)
}
