// Package directives has a finding that is ignored, and an ignore comment that is unused.
package directives

import "github.com/mpivet/mpivet/runtime/mpi"

func Ignored(c *mpi.Comm) error {
	_, err := c.Recv(1.5, 0, 0) //mpivet:ignore buftype the error is what the caller wants to see
	return err
}

func Unused(c *mpi.Comm) error {
	return c.Barrier() //mpivet:ignore collective nothing is wrong here
}
