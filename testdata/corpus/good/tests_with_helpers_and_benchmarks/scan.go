// Package scan has tests with a helper, a benchmark and a fatal on one rank.
package scan

import "github.com/mpivet/mpivet/runtime/mpi"

// Offset returns how many items lower ranks have.
func Offset(c *mpi.Comm, n int) (offset int, err error) {
	return offset, c.Exscan(n, &offset, mpi.Sum)
}
