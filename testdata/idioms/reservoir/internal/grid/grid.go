// Package grid splits the areal grid into blocks with one layer of ghost cells.
package grid

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagEast = 10 + iota
	tagWest
	tagNorth
	tagSouth
)

// Box is a rectangle of global cells.
type Box struct{ I0, J0, NI, NJ int }

// Grid is this rank's block.
type Grid struct {
	Box
	Comm   *mpi.Comm
	NX, NY int
	Owned  []int // local indexes of the cells that are not ghosts

	px, py                   int
	west, east, south, north int
}

// New decomposes an nx by ny grid over comm.
func New(comm *mpi.Comm, nx, ny int) (*Grid, error) {
	dims, err := mpi.Dims(comm.Size(), 0, 0)
	if err != nil {
		return nil, err
	}
	g := &Grid{NX: nx, NY: ny, px: dims[0], py: dims[1]}
	if nx < g.px || ny < g.py {
		return nil, fmt.Errorf("%dx%d cells are too few for %dx%d ranks", nx, ny, g.px, g.py)
	}
	if g.Comm, err = comm.Dup(); err != nil {
		return nil, err
	}
	rank := g.Comm.Rank()
	g.Box = g.BoxOf(rank)
	cx, cy := rank%g.px, rank/g.px
	g.west, g.east = g.rankAt(cx-1, cy), g.rankAt(cx+1, cy)
	g.south, g.north = g.rankAt(cx, cy-1), g.rankAt(cx, cy+1)
	for j := range g.NJ {
		for i := range g.NI {
			g.Owned = append(g.Owned, g.At(i, j))
		}
	}
	return g, nil
}

func (g *Grid) rankAt(cx, cy int) int {
	if cx < 0 || cx >= g.px || cy < 0 || cy >= g.py {
		return mpi.ProcNull
	}
	return cy*g.px + cx
}

// BoxOf returns the cells that a rank owns.
func (g *Grid) BoxOf(rank int) Box {
	cx, cy := rank%g.px, rank/g.px
	i0, j0 := cx*g.NX/g.px, cy*g.NY/g.py
	return Box{i0, j0, (cx+1)*g.NX/g.px - i0, (cy+1)*g.NY/g.py - j0}
}

// At is the index of local cell (i, j); -1, NI and NJ are ghosts.
func (g *Grid) At(i, j int) int { return (j+1)*(g.NI+2) + i + 1 }

// Len is the length of a field with ghosts.
func (g *Grid) Len() int { return (g.NI + 2) * (g.NJ + 2) }

// Offsets lead to a cell's west, south, east and north neighbours.
func (g *Grid) Offsets() [4]int { return [4]int{-1, -(g.NI + 2), 1, g.NI + 2} }

// Update refreshes the ghost cells of f.
func Update[T any](g *Grid, f []T) error {
	column := func(i int) *mpi.View[T] { return mpi.Strided(f[g.At(i, 0):], g.NJ, 1, g.NI+2) }
	row := func(j int) []T { return f[g.At(0, j):g.At(g.NI, j)] }
	c := g.Comm
	reqs := []*mpi.Request{
		c.Irecv(column(-1), g.west, tagEast),
		c.Irecv(column(g.NI), g.east, tagWest),
		c.Irecv(row(-1), g.south, tagNorth),
		c.Irecv(row(g.NJ), g.north, tagSouth),
	}
	reqs = append(reqs,
		c.Isend(column(g.NI-1), g.east, tagEast),
		c.Isend(column(0), g.west, tagWest),
		c.Isend(row(g.NJ-1), g.north, tagNorth),
		c.Isend(row(0), g.south, tagSouth),
	)
	return mpi.WaitAll(reqs...)
}

// Distribute deals out a global field that rank 0 holds, and fills the ghosts.
func (g *Grid) Distribute(global []float64) ([]float64, error) {
	var packed []float64
	var counts []int
	if g.Comm.Rank() == 0 {
		for r := range g.Comm.Size() {
			b := g.BoxOf(r)
			counts = append(counts, b.NI*b.NJ)
			for j := b.J0; j < b.J0+b.NJ; j++ {
				packed = append(packed, global[j*g.NX+b.I0:][:b.NI]...)
			}
		}
	}
	mine := make([]float64, len(g.Owned))
	if err := g.Comm.Scatterv(packed, counts, mine, 0); err != nil {
		return nil, err
	}
	f := make([]float64, g.Len())
	for k, c := range g.Owned {
		f[c] = mine[k]
	}
	return f, Update(g, f)
}
