// Package halo swaps edges with a neighbour.
package halo

import "github.com/mpivet/mpivet/runtime/mpi"

// Swap sends the edge round the ring a number of times, at least once.
func Swap(c *mpi.Comm, edge []float64, times int) error {
	next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	ghost := make([]float64, len(edge))
	r := c.Irecv(ghost, previous, 0)
	for left := times; left > 0; left-- {
		if err := c.Send(edge, next, 0); err != nil {
			return err
		}
		if _, err := r.Wait(); err != nil {
			return err
		}
		if copy(edge, ghost); left > 1 {
			r = c.Irecv(ghost, previous, 0)
		}
	}
	return nil
}
