// Package monitor prints progress.
package monitor

import (
	"fmt"

	"cases/bad/rank_field_three_packages_deep/linalg"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Report prints the norm of x if asked to.
func Report(c *mpi.Comm, show bool, x float64) error {
	if !show { // BUG: collective
		return nil // BUG: collective
	}
	norm, err := linalg.Norm(c, x) // BUG: collective
	if err != nil {
		return err
	}
	fmt.Println(norm)
	return nil
}
