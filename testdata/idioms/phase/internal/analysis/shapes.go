package analysis

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"phase/internal/grid"
	"phase/internal/model"
)

func init() {
	Register("profile", newProfile)
	Register("front", newFront)
}

// cuts are parts of the grid: the ranks at one height, and those above one another.
type cuts struct {
	g             *grid.Grid
	level, column *mpi.Cart
}

func newCuts(g *grid.Grid) (cuts, error) {
	level, err := g.Cart.Sub(false, true, true)
	if err != nil {
		return cuts{}, err
	}
	column, err := g.Cart.Sub(true, false, false)
	return cuts{g, level, column}, err
}

func (c cuts) Close() error {
	c.level.Free()
	return c.column.Free()
}

// profile averages the phase field over each layer, for the depth of the mushy zone.
type profile struct{ cuts }

func newProfile(g *grid.Grid) (Plugin, error) {
	c, err := newCuts(g)
	return profile{c}, err
}

func (p profile) Observe(s *model.State) error {
	g := p.g
	mine := make([]float64, g.Size[grid.Z])
	g.Each(func(at, k, _, _ int) { mine[k] += s.Phi[at] })
	layers := make([]float64, len(mine))
	if err := p.level.Reduce(mine, layers, mpi.Sum, 0); err != nil {
		return err
	}
	if p.level.Rank() != 0 {
		return nil
	}
	var whole []float64
	if err := p.column.Gatherv(layers, &whole, nil, 0); err != nil {
		return err
	}
	if g.Root() {
		floats.Scale(1/float64(g.Global[grid.Y]*g.Global[grid.X]), whole)
		mushy := floats.Count(func(f float64) bool { return f > 0.05 && f < 0.95 }, whole)
		fmt.Printf("%5d profile: %d of %d layers are mushy\n", s.Step, mushy, len(whole))
	}
	return nil
}

// front measures the roughness of the interface from the solid's height in
// each column of cells.
type front struct{ cuts }

func newFront(g *grid.Grid) (Plugin, error) {
	c, err := newCuts(g)
	return front{c}, err
}

func (f front) Observe(s *model.State) error {
	g := f.g
	height := make([]float64, g.Size[grid.Y]*g.Size[grid.X])
	g.Each(func(at, _, j, i int) { height[j*g.Size[grid.X]+i] += s.Phi[at] })
	if err := f.column.Allreduce(height, height, mpi.Sum); err != nil {
		return err
	}
	if !g.AtBottom() {
		return nil
	}
	var all mpi.Uneven[float64]
	if err := f.level.Gatherv(height, &all, nil, 0); err != nil {
		return err
	}
	if g.Root() {
		mean, rough := stat.PopMeanStdDev(all.Data, nil)
		fmt.Printf("%5d front: mean %.2f roughness %.3f peak %.2f\n",
			s.Step, mean+float64(s.Offset), rough, slices.Max(all.Data)+float64(s.Offset))
	}
	return nil
}
