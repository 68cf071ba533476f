// Package mesh is one rank's block of cells, with a layer of ghosts.
package mesh

import (
	"iter"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Face is a side of the block.
type Face int

const (
	West Face = iota
	East
	South
	North
	Back
	Front
	NumFaces
)

// Opposite returns the face that a neighbor has towards f.
func (f Face) Opposite() Face { return f ^ 1 }

// Mesh describes the block and its neighbors.
type Mesh struct {
	N, NP, Pos [3]int
	Neighbors  [NumFaces]int // ProcNull on the outer boundary
	stride     [3]int
}

// New places rank mype in an np grid, with x changing fastest.
func New(mype int, n, np [3]int) *Mesh {
	m := &Mesh{N: n, NP: np}
	m.Pos = [3]int{mype % np[0], mype / np[0] % np[1], mype / (np[0] * np[1])}
	m.stride = [3]int{1, n[0] + 2, (n[0] + 2) * (n[1] + 2)}
	step := 1
	for d := range 3 {
		m.Neighbors[2*d], m.Neighbors[2*d+1] = mpi.ProcNull, mpi.ProcNull
		if m.Pos[d] > 0 {
			m.Neighbors[2*d] = mype - step
		}
		if m.Pos[d] < np[d]-1 {
			m.Neighbors[2*d+1] = mype + step
		}
		step *= np[d]
	}
	return m
}

// NewVar returns a zero variable.
func (m *Mesh) NewVar() []float64 { return make([]float64, m.stride[2]*(m.N[2]+2)) }

// Locate returns the rank that owns a global cell, and the cell's index there.
func (m *Mesh) Locate(cell [3]int) (owner, index int) {
	for d := 2; d >= 0; d-- {
		owner = owner*m.NP[d] + cell[d]/m.N[d]
		index += (cell[d]%m.N[d] + 1) * m.stride[d]
	}
	return owner, index
}

func (m *Mesh) box(lo, hi [3]int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := lo[2]; k <= hi[2]; k++ {
			for j := lo[1]; j <= hi[1]; j++ {
				for i := lo[0]; i <= hi[0]; i++ {
					if !yield(i + j*m.stride[1] + k*m.stride[2]) {
						return
					}
				}
			}
		}
	}
}

func (m *Mesh) layer(f Face, depth int) iter.Seq[int] {
	lo, hi, d := [3]int{1, 1, 1}, m.N, f/2
	at := depth
	if f%2 == 1 {
		at = m.N[d] + 1 - depth
	}
	lo[d], hi[d] = at, at
	return m.box(lo, hi)
}

// Edge yields the owned cells along a face.
func (m *Mesh) Edge(f Face) iter.Seq[int] { return m.layer(f, 1) }

// Ghosts yields the ghost cells beyond a face.
func (m *Mesh) Ghosts(f Face) iter.Seq[int] { return m.layer(f, 0) }

// FaceLen returns the number of cells on a face.
func (m *Mesh) FaceLen(f Face) int { return m.N[0] * m.N[1] * m.N[2] / m.N[f/2] }

// Sum adds up the owned cells.
func (m *Mesh) Sum(v []float64) (sum float64) {
	for c := range m.box([3]int{1, 1, 1}, m.N) {
		sum += v[c]
	}
	return sum
}

// Stencil applies the 7-point average to v, and returns the heat that left
// through the outer boundary.
func (m *Mesh) Stencil(v, work []float64) (flux float64) {
	for f, pe := range m.Neighbors {
		if pe == mpi.ProcNull {
			for c := range m.Edge(Face(f)) {
				flux += v[c] / 7
			}
		}
	}
	copy(work, v)
	for c := range m.box([3]int{1, 1, 1}, m.N) {
		sum := work[c]
		for _, s := range m.stride {
			sum += work[c-s] + work[c+s]
		}
		v[c] = sum / 7
	}
	return flux
}
