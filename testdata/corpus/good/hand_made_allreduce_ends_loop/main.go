// Ranks add up their residuals round a ring, and all reach the same verdict.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func ringMax(c *mpi.Comm, x float64) (float64, error) {
	n := c.Size()
	best, pass := x, x
	for range n - 1 {
		var in float64
		if _, err := c.Sendrecv(pass, (c.Rank()+1)%n, 0, &in, (c.Rank()+n-1)%n, 0); err != nil {
			return 0, err
		}
		best, pass = max(best, in), in
	}
	return best, nil
}
func run(world *mpi.Comm) error {
	residual := rand.Float64()
	for {
		residual /= 2
		worst, err := ringMax(world, residual)
		if err != nil {
			return err
		}
		if worst < 1e-3 {
			return nil
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
}
