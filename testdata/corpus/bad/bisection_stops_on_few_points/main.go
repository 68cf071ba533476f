// A rank with few points stops descending.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func bisect(c *mpi.Comm, points []float64) error {
	if c.Size() == 1 || len(points) < 2 { // BUG: collective
		return nil // BUG: collective
	}
	sum := 0.0
	for _, p := range points {
		sum += p
	}
	if err := c.Allreduce(&sum, &sum, mpi.Sum); err != nil { // BUG: collective
		return err
	}
	color := 0
	if c.Rank() >= c.Size()/2 {
		color = 1
	}
	half, err := c.Split(color, c.Rank()) // BUG: collective
	if err != nil {
		return err
	}
	defer half.Free()
	return bisect(half, points) // BUG: collective
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if err := bisect(c, make([]float64, 2*c.Rank())); err != nil { // BUG: collective
			return err
		}
		return c.Barrier() // BUG: collective
	})
}
