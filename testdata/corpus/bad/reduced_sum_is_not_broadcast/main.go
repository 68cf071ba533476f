// Only the root has the sum that ends the loop.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var rounds int
		if c.Rank() == 0 {
			rounds = 1 + rand.IntN(4)
			for r := 1; r < c.Size(); r++ {
				if err := c.Send(rounds, r, 0); err != nil {
					return err
				}
			}
		} else if _, err := c.Recv(&rounds, 0, 0); err != nil {
			return err
		}
		for range rounds {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		residual := 1 + rand.Float64()
		for {
			residual /= 2
			var sum float64
			if err := c.Reduce(residual, &sum, mpi.Sum, 0); err != nil { // BUG: collective
				return err
			}

			if sum < 0.1 { // BUG: collective
				return nil // BUG: collective
			}
		}
	})
}
