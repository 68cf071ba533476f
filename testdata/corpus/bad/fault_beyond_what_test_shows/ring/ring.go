package ring

import "github.com/mpivet/mpivet/runtime/mpi"

type Ring struct{ c *mpi.Comm }

func New(c *mpi.Comm) *Ring { return &Ring{c} }

func (r *Ring) Pass(x int) error {
	var got int
	_, err := r.c.Sendrecv(x, (r.c.Rank()+1)%r.c.Size(), 0, &got, (r.c.Rank()+1)%r.c.Size(), 0) // BUG: deadlock
	return err
}
