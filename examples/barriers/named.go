package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

//mpi:scope Solver
type solver struct {
	Begin      struct{} `mpi:"barrier"`
	End        struct{} `mpi:"barrier"`
	Checkpoint struct{} `mpi:"barrier"`
}

func runNamed(world *mpi.Comm) error {
	s, err := NewSolver(world)
	if err != nil {
		return err
	}
	defer s.Free()

	for step := range steps {
		if err := s.BarrierBegin(); err != nil {
			return err
		}
		if step == 1 && (!*bug || s.Rank() == 0) {
			//mpivet:ignore collective this is the fault that the example is about
			if err := checkpoint(s); err != nil {
				return err
			}
		}
		if err := s.BarrierEnd(); err != nil {
			return err
		}
	}
	if s.Rank() == 0 {
		fmt.Println("finished", steps, "steps")
	}
	return nil
}

func checkpoint(s *Solver) error {
	return s.BarrierCheckpoint()
}
