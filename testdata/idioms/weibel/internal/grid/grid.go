// Package grid cuts the periodic box into one patch for each rank.
package grid

import (
	"fmt"
	"iter"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Guard is the depth of the guard cells.
const Guard = 2

const (
	X = iota
	Y
)

type Patch struct {
	Cart         *mpi.Cart
	Global       [2]int
	Start, N     [2]int
	Lower, Upper [2]int // the neighbours along each axis
}

// New is collective.
func New(world *mpi.Comm, nx, ny int) (*Patch, error) {
	dims, err := mpi.Dims(world.Size(), 0, 0)
	if err != nil {
		return nil, err
	}
	if nx/dims[X] < Guard || ny/dims[Y] < Guard {
		return nil, fmt.Errorf("%dx%d cells are too few for %v ranks", nx, ny, dims)
	}
	cart, err := world.Cart(dims, []bool{true, true})
	if err != nil {
		return nil, err
	}
	p := &Patch{Cart: cart, Global: [2]int{nx, ny}}
	for axis, at := range cart.Coords() {
		p.Start[axis] = at * p.Global[axis] / dims[axis]
		p.N[axis] = (at+1)*p.Global[axis]/dims[axis] - p.Start[axis]
		if p.Lower[axis], p.Upper[axis], err = cart.Shift(axis, 1); err != nil {
			cart.Free()
			return nil, err
		}
	}
	return p, nil
}

func (p *Patch) Free() { p.Cart.Free() }

func (p *Patch) IsRoot() bool { return p.Cart.Rank() == 0 }

// Shape is that of an array with its guards.
func (p *Patch) Shape() []int { return []int{p.N[X] + 2*Guard, p.N[Y] + 2*Guard} }

// Stride is the distance between neighbours along X.
func (p *Patch) Stride() int { return p.N[Y] + 2*Guard }

// At is the index of local cell (i, j).
func (p *Patch) At(i, j int) int { return (i+Guard)*p.Stride() + j + Guard }

func (p *Patch) Array() []float64 { return make([]float64, (p.N[X]+2*Guard)*p.Stride()) }

// Cells yields the indexes of the patch's own cells.
func (p *Patch) Cells() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range p.N[X] {
			for j := range p.N[Y] {
				if !yield(p.At(i, j)) {
					return
				}
			}
		}
	}
}

// Interior selects the patch's own cells of a.
func (p *Patch) Interior(a []float64) *mpi.View[float64] {
	return mpi.Block(a, p.Shape(), []int{Guard, Guard}, p.N[:])
}

// Vector holds the three components of a field.
type Vector [3][]float64

func (p *Patch) Vector() Vector { return Vector{p.Array(), p.Array(), p.Array()} }
