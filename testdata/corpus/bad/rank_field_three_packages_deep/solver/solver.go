// Package solver runs the time loop.
package solver

import (
	"cases/bad/rank_field_three_packages_deep/config"
	"cases/bad/rank_field_three_packages_deep/monitor"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Solve takes cfg.Steps steps.
func Solve(c *mpi.Comm, cfg config.Config) error {
	for step := range cfg.Steps {
		if err := monitor.Report(c, cfg.Verbose, float64(step)); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
