// Package solver runs the time loop.
package solver

import (
	"fmt"

	"cases/good/struct_mixes_rank_and_settings/config"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Solver counts cells.
type Solver struct {
	comm *mpi.Comm
	cfg  config.Config
}

// New returns a solver.
func New(c *mpi.Comm, cfg config.Config) *Solver { return &Solver{c, cfg} }

// Solve takes all steps.
func (s *Solver) Solve() error {
	for step := range s.cfg.Steps {
		if s.cfg.Size > 1 && step%s.cfg.Every == 0 {
			cells, err := mpi.AllreduceValue(s.comm, s.cfg.Hi-s.cfg.Lo, mpi.Sum)
			if err != nil {
				return err
			}
			if got, want := cells, 100; got != want {
				return fmt.Errorf("got %v, want %v", got, want)
			}
			if s.cfg.Verbose {
				fmt.Println("step", step)
			}
		}
	}
	return nil
}
