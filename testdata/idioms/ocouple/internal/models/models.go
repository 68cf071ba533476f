// Package models has the two components. Each has its own time loop.
package models

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const bands = 4

type Clock struct{ Days, AirSteps int }

type Model interface {
	Color() int
	Run(team *mpi.Comm, clock Clock) error
}

type Air struct {
	World           *mpi.Comm
	Ocean           int // the first ocean rank in World
	temp, flux, sst [bands]float64
}

func (*Air) Color() int { return 0 }

func (a *Air) Run(team *mpi.Comm, clock Clock) error {
	for step := range clock.Days * clock.AirSteps {
		if step%clock.AirSteps == 0 {
			if err := a.World.Bcast(&a.sst, a.Ocean); err != nil {
				return err
			}
			clear(a.flux[:])
		}
		for b := range a.temp {
			f := 0.1 * (a.sst[b] - a.temp[b]) / float64(team.Size())
			a.flux[b] -= f
			a.temp[b] += f * float64(team.Size())
		}
		if (step+1)%clock.AirSteps == 0 {
			if err := a.World.Reduce(a.flux, nil, mpi.Sum, a.Ocean); err != nil {
				return err
			}
		}
	}
	warmest, err := mpi.AllreduceValue(team, slices.Max(a.temp[:]), mpi.Max)
	if err != nil {
		return err
	}
	if team.Rank() == 0 {
		var sea float64
		if _, err := a.World.Recv(&sea, a.Ocean, 9); err != nil {
			return err
		}
		fmt.Printf("air %.3f, sea %.3f\n", warmest, sea)
	}
	return nil
}

type Sea struct{ World *mpi.Comm }

func (*Sea) Color() int { return 1 }

func (s *Sea) Run(team *mpi.Comm, clock Clock) error {
	head := s.World.Rank() - team.Rank()
	sst := []float64{2, 12, 22, 28}
	for day := clock.Days; day > 0; day-- {
		if err := s.World.Bcast(sst, head); err != nil {
			return err
		}
		flux := make([]float64, len(sst))
		var err error
		if team.Rank() == 0 {
			err = s.World.Reduce(mpi.InPlace, flux, mpi.Sum, s.World.Rank())
		} else {
			err = s.World.Reduce(flux, nil, mpi.Sum, head)
		}
		if err != nil {
			return err
		}
		if err := team.Bcast(flux, 0); err != nil {
			return err
		}
		for b, f := range flux {
			sst[b] += f / 50
		}
	}
	if head != s.World.Rank() {
		return nil
	}
	return s.World.Send(slices.Max(sst), 0, 9)
}
