// Package grid divides a box among ranks. It is periodic in x and y.
package grid

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// The axes, slowest first.
const (
	Z = iota
	Y
	X
)

// Grid is one rank's block, which is stored with one layer of ghosts.
type Grid struct {
	Cart         *mpi.Cart
	Global       [3]int
	Start, Size  [3]int
	Padded       [3]int
	Lower, Upper [3]int // neighbouring ranks
}

// New arranges the ranks.
func New(world *mpi.Comm, cells, ranks [3]int) (*Grid, error) {
	dims, err := mpi.Dims(world.Size(), ranks[:]...)
	if err != nil {
		return nil, err
	}
	for d, n := range dims {
		if n > cells[d] {
			return nil, fmt.Errorf("%v cells can't be divided among %v ranks", cells, dims)
		}
	}
	cart, err := world.Cart(dims, []bool{false, true, true})
	if err != nil {
		return nil, err
	}
	g := &Grid{Cart: cart, Global: cells}
	for d, at := range cart.Coords() {
		g.Start[d] = at * cells[d] / dims[d]
		g.Size[d] = (at+1)*cells[d]/dims[d] - g.Start[d]
		g.Padded[d] = g.Size[d] + 2
		if g.Lower[d], g.Upper[d], err = cart.Shift(d, 1); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Root reports whether this rank prints.
func (g *Grid) Root() bool { return g.Cart.Rank() == 0 }

// AtBottom reports whether the block touches the cold end.
func (g *Grid) AtBottom() bool { return g.Lower[Z] == mpi.ProcNull }

// AtTop reports whether the block touches the far melt.
func (g *Grid) AtTop() bool { return g.Upper[Z] == mpi.ProcNull }

// NewField returns a zeroed block.
func (g *Grid) NewField() []float64 {
	return make([]float64, g.Padded[Z]*g.Padded[Y]*g.Padded[X])
}

// Plane returns layer k of f, ghosts and all.
func (g *Grid) Plane(f []float64, k int) []float64 {
	n := g.Padded[Y] * g.Padded[X]
	return f[k*n : (k+1)*n]
}

// Each visits the owned cells, with their local coordinates from 0.
func (g *Grid) Each(visit func(at, k, j, i int)) {
	for k := range g.Size[Z] {
		for j := range g.Size[Y] {
			row := ((k+1)*g.Padded[Y]+j+1)*g.Padded[X] + 1
			for i := range g.Size[X] {
				visit(row+i, k, j, i)
			}
		}
	}
}

// Interior is a view of the owned cells.
func (g *Grid) Interior(f []float64) *mpi.View[float64] {
	return mpi.Block(f, g.Padded[:], []int{1, 1, 1}, g.Size[:])
}

func (g *Grid) face(f []float64, axis, layer int) *mpi.View[float64] {
	start, size := []int{1, 1, 1}, g.Size
	start[axis], size[axis] = layer, 1
	return mpi.Block(f, g.Padded[:], start, size[:])
}

// Halo plans the update of the ghosts of some fields.
func (g *Grid) Halo(fields ...[]float64) (*mpi.Exchange, error) {
	var plan []mpi.Transfer
	for n, f := range fields {
		for d := range 3 {
			up, down := 6*n+2*d, 6*n+2*d+1
			plan = append(plan,
				mpi.SendTo(g.face(f, d, g.Size[d]), g.Upper[d], up),
				mpi.RecvFrom(g.face(f, d, 0), g.Lower[d], up),
				mpi.SendTo(g.face(f, d, 1), g.Lower[d], down),
				mpi.RecvFrom(g.face(f, d, g.Size[d]+1), g.Upper[d], down),
			)
		}
	}
	return mpi.NewExchange(g.Cart.Comm, plan...)
}
