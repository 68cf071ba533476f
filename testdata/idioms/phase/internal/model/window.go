package model

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"phase/internal/grid"
)

const tagScroll = 100

// LocalTip returns the highest solid layer of this block in window
// coordinates and a cell in it, or -1 and -1 if all is liquid.
func (s *State) LocalTip() (layer, cell int) {
	layer, cell = -1, -1
	s.Grid.Each(func(at, k, _, _ int) {
		if z := s.Grid.Start[grid.Z] + k; s.Phi[at] > 0.5 && z > layer {
			layer, cell = z, at
		}
	})
	return layer, cell
}

// Follow moves the window up until the tip is no higher than a fraction of it.
func (s *State) Follow(fraction float64) error {
	tip, _ := s.LocalTip()
	if err := s.Grid.Cart.Allreduce(mpi.InPlace, &tip, mpi.Max); err != nil {
		return err
	}
	limit := int(fraction * float64(s.Grid.Global[grid.Z]))
	for ; tip > limit; tip-- {
		if err := s.scroll(s.Phi, 0); err != nil {
			return err
		}
		if err := s.scroll(s.T, -s.Phys.Undercooling); err != nil {
			return err
		}
		s.Offset++
	}
	return nil
}

// scroll moves f down by a layer, and lets fresh melt in at the top.
func (s *State) scroll(f []float64, fresh float64) error {
	g := s.Grid
	leaving, entering := g.Plane(f, 1), g.Plane(f, g.Size[grid.Z]+1)
	if g.AtTop() {
		for i := range entering {
			entering[i] = fresh
		}
	}
	send := g.Cart.Isend(leaving, g.Lower[grid.Z], tagScroll)
	if _, err := g.Cart.Recv(entering, g.Upper[grid.Z], tagScroll); err != nil {
		return err
	}
	if _, err := send.Wait(); err != nil {
		return err
	}
	copy(f, f[len(leaving):])
	return nil
}
