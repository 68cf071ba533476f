package heat

import (
	"fmt"
	"math"

	"fem/internal/mesh"
	"fem/internal/shared"
)

type element struct {
	nodes mesh.Tri
	area  float64
	unit  [3][3]float64 // stiffness for conductivity 1
	k     float64
}

// system is the stiffness matrix, kept element by element, and the load.
type system struct {
	part       *mesh.Mesh
	iface      *shared.Interface
	elements   []element
	rim, inner []int // elements with and without a shared node
	diag, load []float64
}

func newSystem(part *mesh.Mesh, iface *shared.Interface) (*system, error) {
	n := len(part.Nodes)
	s := &system{part: part, iface: iface, diag: make([]float64, n), load: make([]float64, n)}
	var bad error
	for i, t := range part.Tris {
		var gx, gy [3]float64
		for v := range 3 {
			a, b := part.Nodes[t[(v+1)%3]].X, part.Nodes[t[(v+2)%3]].X
			gx[v], gy[v] = a[1]-b[1], b[0]-a[0]
		}
		e := element{nodes: t, area: math.Abs(gx[0]*gy[1]-gx[1]*gy[0]) / 2}
		if e.area == 0 {
			bad = fmt.Errorf("degenerate triangle at node %d", part.Nodes[t[0]].ID)
			break
		}
		for a := range 3 {
			for b := range 3 {
				e.unit[a][b] = (gx[a]*gx[b] + gy[a]*gy[b]) / (4 * e.area)
			}
		}
		s.elements = append(s.elements, e)
		if iface.IsShared[t[0]] || iface.IsShared[t[1]] || iface.IsShared[t[2]] {
			s.rim = append(s.rim, i)
		} else {
			s.inner = append(s.inner, i)
		}
	}
	return s, iface.Comm.Agree(bad)
}

// assemble evaluates the conductivity at u, and builds the diagonal and the load.
func (s *system) assemble(u []float64, beta, source float64) error {
	clear(s.diag)
	clear(s.load)
	for i := range s.elements {
		e := &s.elements[i]
		mean := (u[e.nodes[0]] + u[e.nodes[1]] + u[e.nodes[2]]) / 3
		e.k = 1 + beta*mean*mean
		for a, node := range e.nodes {
			s.diag[node] += e.k * e.unit[a][a]
			if !s.part.Nodes[node].Fixed {
				s.load[node] += source * e.area / 3
			}
		}
	}
	if err := s.iface.Sum(s.diag); err != nil {
		return err
	}
	return s.iface.Sum(s.load)
}

func (s *system) multiply(y, x []float64, which []int) {
	for _, i := range which {
		e := &s.elements[i]
		for a, row := range e.nodes {
			if s.part.Nodes[row].Fixed {
				continue
			}
			for b, col := range e.nodes {
				y[row] += e.k * e.unit[a][b] * x[col]
			}
		}
	}
}

// Apply overlaps the interior elements with the exchange.
func (s *system) Apply(y, x []float64) error {
	clear(y)
	s.multiply(y, x, s.rim)
	s.iface.Begin(y)
	s.multiply(y, x, s.inner)
	return s.iface.End(y)
}

func (s *system) Precondition(z, r []float64) {
	for i := range z {
		z[i] = r[i] / s.diag[i]
	}
}
