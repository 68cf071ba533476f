package md

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var basis = [4][3]float64{{0, 0, 0}, {.5, .5, 0}, {.5, 0, .5}, {0, .5, .5}}

// CreateAtoms fills the subdomain with an fcc lattice. Velocities depend on the
// site only, so that a run does not depend on the number of ranks.
func (s *Sim) CreateAtoms() error {
	a, in := s.Atom, s.In
	alat := math.Cbrt(4 / in.Rho)
	for n := range a.Natoms {
		c := n / 4
		cell := [3]int{c % in.Nx, c / in.Nx % in.Ny, c / in.Nx / in.Ny}
		var x [3]float64
		mine := true
		for d := range x {
			x[d] = (float64(cell[d]) + basis[n%4][d]) * alat
			mine = mine && x[d] >= a.Box.Lo[d] && x[d] < a.Box.Hi[d]
		}
		if mine {
			r := rand.New(rand.NewPCG(uint64(n), 5413))
			a.Add(x, [3]float64{r.Float64(), r.Float64(), r.Float64()})
		}
	}
	return s.CheckLost()
}

// CheckLost verifies that every atom has one owner.
func (s *Sim) CheckLost() error {
	natoms, err := mpi.AllreduceValue(s.World, s.Atom.Nlocal, mpi.Sum)
	if err != nil {
		return err
	}
	if natoms != s.Atom.Natoms {
		return fmt.Errorf("have %d atoms, want %d", natoms, s.Atom.Natoms)
	}
	return nil
}

// CreateVelocity removes the drift and rescales to the requested temperature.
func (s *Sim) CreateVelocity() error {
	a := s.Atom
	var vsum, vtot [3]float64
	for _, v := range a.V {
		for d := range v {
			vsum[d] += v[d]
		}
	}
	if err := s.World.Allreduce(&vsum, &vtot, mpi.Sum); err != nil {
		return err
	}
	for i := range a.V {
		for d := range vtot {
			a.V[i][d] -= vtot[d] / float64(a.Natoms)
		}
	}
	t, err := s.temperature()
	if err != nil {
		return err
	}
	factor := math.Sqrt(s.In.TRequest / t)
	for i := range a.V {
		for d := range 3 {
			a.V[i][d] *= factor
		}
	}
	return nil
}
