// Package roles says which rank does what.
package roles

import "github.com/mpivet/mpivet/runtime/mpi"

// Writer returns the rank that writes the output.
func Writer(c *mpi.Comm) int { return c.Size() } // BUG: argument
