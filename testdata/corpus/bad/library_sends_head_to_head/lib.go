// A library exchange sends first, to neighbours that its constructor computed.
package lib

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Ring struct {
	c           *mpi.Comm
	left, right int
	in          []float64
}

func NewRing(c *mpi.Comm, n int) (*Ring, error) {
	if n <= 0 {
		return nil, errors.New("empty")
	}
	return &Ring{c, (c.Rank() + c.Size() - 1) % c.Size(), (c.Rank() + 1) % c.Size(), make([]float64, n)}, nil
}
func (r *Ring) Shift(out []float64, tag int) error {
	if len(out) == 0 {
		return nil
	}
	if err := r.c.Send(out, r.right, tag); err != nil { // BUG: deadlock
		return err
	}
	_, err := r.c.Recv(r.in, r.left, tag) // BUG: deadlock
	return err
}
