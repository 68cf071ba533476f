//corpus:unseen

// Of the two residuals that end the loop together, the first is this rank's own.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		x := rand.Float64()
		for range 100 {
			mean, err := mpi.AllreduceValue(c, x/float64(c.Size()), mpi.Sum) // BUG: collective
			if err != nil {
				return err
			}
			x = (x + mean) / 4
			if x*x < 1e-9 && mean*mean < 1e-6 { // BUG: collective
				break
			}
		}
		return c.Barrier() // BUG: collective
	})
}
