// Package grid shares a model among the ranks of one team.
package grid

import (
	"fmt"
	"iter"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Pad is the width of the ghost layer that the fourth-order stencil needs.
const Pad = 2

const (
	tagUp = iota + 1
	tagDown
	tagLeft
	tagRight
)

// Patch is one rank's rectangle of cells.
type Patch struct{ Z0, X0, NZ, NX int }

func (p Patch) Len() int { return p.NZ * p.NX }

type Grid struct {
	Patch
	Cart   *mpi.Cart
	GZ, GX int
	H      float64

	pz, px                int
	up, down, left, right int
}

// New is collective over the team.
func New(team *mpi.Comm, nz, nx int, h float64) (*Grid, error) {
	dims, err := mpi.Dims(team.Size(), 0, 0)
	if err != nil {
		return nil, err
	}
	g := &Grid{GZ: nz, GX: nx, H: h, pz: dims[1], px: dims[0]}
	if nz < Pad*g.pz || nx < Pad*g.px {
		return nil, fmt.Errorf("%dx%d cells are too few for %d ranks", nx, nz, team.Size())
	}
	if g.Cart, err = team.Cart([]int{g.pz, g.px}, nil); err != nil {
		return nil, err
	}
	if g.up, g.down, err = g.Cart.Shift(0, 1); err != nil {
		return nil, err
	}
	if g.left, g.right, err = g.Cart.Shift(1, 1); err != nil {
		return nil, err
	}
	g.Patch = g.PatchOf(g.Cart.Rank())
	return g, nil
}

func (g *Grid) Free() error { return g.Cart.Free() }

func (g *Grid) PatchOf(rank int) Patch {
	cz, cx := rank/g.px, rank%g.px
	z0, x0 := cz*g.GZ/g.pz, cx*g.GX/g.px
	return Patch{z0, x0, (cz+1)*g.GZ/g.pz - z0, (cx+1)*g.GX/g.px - x0}
}

func (g *Grid) Stride() int { return g.NX + 2*Pad }

// NewField returns a padded array of zeros.
func (g *Grid) NewField() []float32 { return make([]float32, (g.NZ+2*Pad)*g.Stride()) }

// Index is where own cell (i, j) lies in a padded array.
func (g *Grid) Index(i, j int) int { return (i+Pad)*g.Stride() + j + Pad }

// Locate returns the padded index of a position, if this rank owns it.
func (g *Grid) Locate(x, z float64) (int, bool) {
	i, j := int(z/g.H)-g.Z0, int(x/g.H)-g.X0
	return g.Index(i, j), i >= 0 && i < g.NZ && j >= 0 && j < g.NX
}

// Cells yields each own cell's number in the patch, and its padded index.
func (g *Grid) Cells() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for n := range g.Len() {
			if !yield(n, g.Index(n/g.NX, n%g.NX)) {
				return
			}
		}
	}
}

// Zones returns the cells whose stencil needs no ghosts, and the rest.
func (g *Grid) Zones() (core, rim []int) {
	for n, k := range g.Cells() {
		i, j := n/g.NX, n%g.NX
		if i >= Pad && i < g.NZ-Pad && j >= Pad && j < g.NX-Pad {
			core = append(core, k)
		} else {
			rim = append(rim, k)
		}
	}
	return core, rim
}

func (g *Grid) window(f []float32, i, j, nz, nx int) *mpi.View[float32] {
	return mpi.Block(f, []int{g.NZ + 2*Pad, g.Stride()}, []int{i + Pad, j + Pad}, []int{nz, nx})
}

// Interior selects the own cells of a padded array.
func (g *Grid) Interior(f []float32) *mpi.View[float32] { return g.window(f, 0, 0, g.NZ, g.NX) }

// Halo plans the update of the fields' ghosts. It is collective.
func (g *Grid) Halo(fields ...[]float32) (*mpi.Exchange, error) {
	var plan []mpi.Transfer
	for _, f := range fields {
		plan = append(plan,
			mpi.SendTo(g.window(f, 0, 0, Pad, g.NX), g.up, tagUp),
			mpi.RecvFrom(g.window(f, g.NZ, 0, Pad, g.NX), g.down, tagUp),
			mpi.SendTo(g.window(f, g.NZ-Pad, 0, Pad, g.NX), g.down, tagDown),
			mpi.RecvFrom(g.window(f, -Pad, 0, Pad, g.NX), g.up, tagDown),
			mpi.SendTo(g.window(f, 0, 0, g.NZ, Pad), g.left, tagLeft),
			mpi.RecvFrom(g.window(f, 0, g.NX, g.NZ, Pad), g.right, tagLeft),
			mpi.SendTo(g.window(f, 0, g.NX-Pad, g.NZ, Pad), g.right, tagRight),
			mpi.RecvFrom(g.window(f, 0, -Pad, g.NZ, Pad), g.left, tagRight),
		)
	}
	return mpi.NewExchange(g.Cart.Comm, plan...)
}

// Assemble joins the patches into one row-major image, on the team's rank 0.
func (g *Grid) Assemble(patch []float64) ([]float64, error) {
	if g.Cart.Rank() != 0 {
		return nil, g.Cart.Gatherv(patch, nil, nil, 0)
	}
	counts := make([]int, g.Cart.Size())
	for r := range counts {
		counts[r] = g.PatchOf(r).Len()
	}
	packed := make([]float64, g.GZ*g.GX)
	if err := g.Cart.Gatherv(patch, packed, counts, 0); err != nil {
		return nil, err
	}
	image := make([]float64, len(packed))
	for r := range counts {
		p := g.PatchOf(r)
		for i := range p.NZ {
			copy(image[(p.Z0+i)*g.GX+p.X0:], packed[:p.NX])
			packed = packed[p.NX:]
		}
	}
	return image, nil
}
