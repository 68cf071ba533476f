// Package topology arranges ranks.
package topology

import "github.com/mpivet/mpivet/runtime/mpi"

// Ring is a periodic line of ranks.
type Ring struct {
	comm        *mpi.Comm
	left, right int
}

// NewRing arranges the ranks of c in order.
func NewRing(c *mpi.Comm) *Ring {
	n := c.Size()
	return &Ring{comm: c, left: (c.Rank() + n - 1) % n, right: (c.Rank() + 1) % n}
}

// Shift passes x one place along.
func (r *Ring) Shift(x float64) (float64, error) {
	var in float64
	_, err := r.comm.Sendrecv(x, r.right, 0, &in, r.right, 0) // BUG: deadlock
	return in, err
}
