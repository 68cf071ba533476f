// A library returns before its Wait when there is nothing to do.
package lib

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func Exchange(c *mpi.Comm, in, out []float64, peer int, dry bool) error {
	if len(in) != len(out) {
		return errors.New("lengths differ")
	}
	req := c.Irecv(in, peer, 0) // BUG: request
	if dry {                    // BUG: request
		return nil // BUG: request
	}
	if err := c.Send(out, peer, 0); err != nil {
		return err
	}
	_, err := req.Wait()
	return err
}
