// Package md integrates the equations of motion and reports on the run.
package md

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"pminimd/internal/atom"
	"pminimd/internal/comm"
	"pminimd/internal/input"
)

// Sim is one rank's share of a simulation.
type Sim struct {
	World *mpi.Comm
	In    *input.In
	Atom  *atom.Atom
	Comm  *comm.Comm
	Half  bool

	neighbors       [][]int32
	engVdwl, virial float64
	timer           timer
}

func axpy(y, x [][3]float64, alpha float64, n int) {
	for i := range n {
		for d := range 3 {
			y[i][d] += alpha * x[i][d]
		}
	}
}

func (s *Sim) reneighbor() error {
	if err := s.Comm.Exchange(s.Atom); err != nil {
		return err
	}
	if err := s.Comm.Borders(s.Atom); err != nil {
		return err
	}
	s.timer.stamp(timeComm)
	s.buildNeighbors()
	s.timer.stamp(timeNeigh)
	return nil
}

// Run does the deck's timesteps with velocity Verlet.
func (s *Sim) Run() error {
	a, in := s.Atom, s.In
	if err := s.timer.barrierStart(s.World); err != nil {
		return err
	}
	if err := s.reneighbor(); err != nil {
		return err
	}
	if err := s.force(); err != nil {
		return err
	}
	if err := s.thermo(0); err != nil {
		return err
	}
	for n := 1; n <= in.Ntimes; n++ {
		axpy(a.V, a.F, in.Dt/2, a.Nlocal)
		axpy(a.X, a.V, in.Dt, a.Nlocal)

		if n%in.NeighEvery != 0 {
			if err := s.Comm.Communicate(a); err != nil {
				return err
			}
			s.timer.stamp(timeComm)
		} else if err := s.reneighbor(); err != nil {
			return err
		}
		if err := s.force(); err != nil {
			return err
		}
		axpy(a.V, a.F, in.Dt/2, a.Nlocal)

		if n == in.Ntimes || in.ThermoNstat > 0 && n%in.ThermoNstat == 0 {
			if err := s.thermo(n); err != nil {
				return err
			}
		}
	}
	return s.timer.barrierStop(s.World)
}
