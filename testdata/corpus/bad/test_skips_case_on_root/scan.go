// Package scan has a test that skips a case on the root.
package scan

import "github.com/mpivet/mpivet/runtime/mpi"

// Offset returns how many items lower ranks have.
func Offset(c *mpi.Comm, n int) (offset int, err error) {
	return offset, c.Exscan(n, &offset, mpi.Sum) // BUG: collective
}
