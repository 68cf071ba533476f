// Package chunk has tests whose ranks share variables, channels and the testing.T.
package chunk

import "github.com/mpivet/mpivet/runtime/mpi"

// Shift sends v to the next rank and returns the previous rank's.
func Shift[T any](c *mpi.Comm, v T) (got T, err error) {
	_, err = c.Sendrecv(v, (c.Rank()+1)%c.Size(), 0, &got, (c.Rank()+c.Size()-1)%c.Size(), 0)
	return got, err
}
