// Package pair has tests that are correct for the number of ranks that they ask for.
package pair

import "github.com/mpivet/mpivet/runtime/mpi"

// Swap trades x with the other of two ranks.
func Swap(c *mpi.Comm, x int) (int, error) {
	var in int
	_, err := c.Sendrecv(x, 1-c.Rank(), 0, &in, 1-c.Rank(), 0)
	return in, err
}
