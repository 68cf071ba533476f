// Package snapshot is a library with no main. Only the root calls Gather.
package snapshot

import "github.com/mpivet/mpivet/runtime/mpi"

// Collect returns every rank's value on rank 0.
func Collect(c *mpi.Comm, value float64) ([]float64, error) {
	if c.Rank() != 0 { // BUG: collective
		return nil, nil // BUG: collective
	}
	all := make([]float64, c.Size())
	err := c.Gather(value, all, 0) // BUG: collective
	return all, err
}
