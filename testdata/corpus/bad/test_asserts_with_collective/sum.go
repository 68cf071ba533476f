// Package sum has a test in which only the root computes the value that it checks.
package sum

import "github.com/mpivet/mpivet/runtime/mpi"

// Ranks adds up the ranks of c.
func Ranks(c *mpi.Comm) (int, error) {
	return mpi.AllreduceValue(c, c.Rank(), mpi.Sum) // BUG: collective
}
