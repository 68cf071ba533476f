// Package model integrates the phase and temperature equations.
package model

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phase/internal/config"
	"phase/internal/grid"
)

// State is the solution. Phi is 1 in the solid, and T is 0 at the melting point.
type State struct {
	Grid   *grid.Grid
	Phys   config.Physics
	Phi, T []float64
	Step   int
	Offset int // layers that have dropped out of the window

	dPhi, dT []float64
	halo     *mpi.Exchange
}

// New allocates the fields.
func New(g *grid.Grid, phys config.Physics) (*State, error) {
	s := &State{Grid: g, Phys: phys, Phi: g.NewField(), T: g.NewField(), dPhi: g.NewField(), dT: g.NewField()}
	var err error
	s.halo, err = g.Halo(s.Phi, s.T)
	return s, err
}

// Close releases the halo plan.
func (s *State) Close() error { return s.halo.Free() }

// Seed puts a thin solid layer with some bumps at the bottom.
func (s *State) Seed(nuclei int) {
	g := s.Grid
	rng := rand.New(rand.NewPCG(7, 11))
	var sites [][2]float64
	for range nuclei {
		sites = append(sites, [2]float64{rng.Float64() * float64(g.Global[grid.Y]), rng.Float64() * float64(g.Global[grid.X])})
	}
	g.Each(func(at, k, j, i int) {
		height := 3.0
		for _, c := range sites {
			r := math.Hypot(float64(g.Start[grid.Y]+j)-c[0], float64(g.Start[grid.X]+i)-c[1])
			height = max(height, 3+5*math.Exp(-r*r/16))
		}
		s.Phi[at] = 0.5 * (1 - math.Tanh((float64(g.Start[grid.Z]+k)-height)/2))
		s.T[at] = -s.Phys.Undercooling
	})
}

// Advance takes one explicit step. The local terms are computed while the
// ghosts travel.
func (s *State) Advance() error {
	ghosts := s.halo.Start()
	s.react()
	if _, err := ghosts.Wait(); err != nil {
		return err
	}
	s.walls()
	s.diffuse()
	s.Grid.Each(func(at, _, _, _ int) {
		s.Phi[at] += s.Phys.Dt * s.dPhi[at]
		s.T[at] += s.Phys.Dt * (s.dT[at] + s.Phys.Latent*s.dPhi[at])
	})
	s.Step++
	return nil
}

func (s *State) react() {
	s.Grid.Each(func(at, _, _, _ int) {
		p := s.Phi[at]
		drive := 0.9 / math.Pi * math.Atan(-10*s.T[at])
		s.dPhi[at] = p * (1 - p) * (p - 0.5 + drive)
	})
}

func (s *State) diffuse() {
	g := s.Grid
	sy, sz := g.Padded[grid.X], g.Padded[grid.X]*g.Padded[grid.Y]
	laplace := func(f []float64, at int) float64 {
		return f[at-1] + f[at+1] + f[at-sy] + f[at+sy] + f[at-sz] + f[at+sz] - 6*f[at]
	}
	g.Each(func(at, _, _, _ int) {
		s.dPhi[at] += s.Phys.Width * s.Phys.Width * laplace(s.Phi, at)
		s.dT[at] = s.Phys.Diffusivity * laplace(s.T, at)
	})
}

// walls insulates both ends.
func (s *State) walls() {
	g := s.Grid
	top := g.Size[grid.Z]
	for _, f := range [][]float64{s.Phi, s.T} {
		if g.AtBottom() {
			copy(g.Plane(f, 0), g.Plane(f, 1))
		}
		if g.AtTop() {
			copy(g.Plane(f, top+1), g.Plane(f, top))
		}
	}
}

// Check fails on all ranks if the solution has blown up on any.
func (s *State) Check() error {
	var bad error
	s.Grid.Each(func(at, _, _, _ int) {
		if !(math.Abs(s.Phi[at]-0.5) < 1) {
			bad = errors.New("the phase field has left its range")
		}
	})
	return s.Grid.Cart.Agree(bad)
}
