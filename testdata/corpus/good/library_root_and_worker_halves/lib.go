// Two functions make up one broadcast.
package lib

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func Lead(c *mpi.Comm, x int) error {
	if c.Rank() != 0 {
		return errors.New("Lead is for rank 0")
	}
	return c.Bcast(&x, 0)
}
func Follow(c *mpi.Comm) (x int, err error) { err = c.Bcast(&x, 0); return x, err }
func Publish(c *mpi.Comm, x int) error      { return c.Bcast(&x, c.Rank()) }
func Both(c *mpi.Comm, x int) (int, error) {
	if c.Rank() == 0 {
		return x, Publish(c, x)
	}
	return Follow(c)
}
