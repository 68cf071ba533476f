// The half is freed before it is used.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func bisect(c *mpi.Comm, points []float64) error {
	if c.Size() == 1 { // BUG: lifecycle
		return nil // BUG: lifecycle
	}
	sum := 0.0
	for _, p := range points {
		sum += p
	}
	if err := c.Allreduce(&sum, &sum, mpi.Sum); err != nil { // BUG: lifecycle
		return err
	}
	color := 0
	if c.Rank() >= c.Size()/2 {
		color = 1
	}
	half, err := c.Split(color, c.Rank())
	if err != nil {
		return err
	}
	half.Free()                 // BUG: lifecycle
	return bisect(half, points) // BUG: lifecycle
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if err := bisect(c, make([]float64, 2*c.Rank())); err != nil {
			return err
		}
		return c.Barrier()
	})
}
