// Package rotate is a library with no main, in which every rank receives before it sends.
package rotate

import "github.com/mpivet/mpivet/runtime/mpi"

// Right passes data to the next rank and returns what the previous one passed.
func Right(c *mpi.Comm, data []float64) ([]float64, error) {
	rank, size := c.Rank(), c.Size()
	var in []float64
	if _, err := c.Recv(&in, (rank+size-1)%size, 0); err != nil { // BUG: deadlock
		return nil, err
	}
	return in, c.Send(data, (rank+1)%size, 0) // BUG: deadlock
}
