// The ranks agree on when the checks for convergence begin.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	bound := 1 + 400*rand.Float64()
	bound, err := mpi.AllreduceValue(c, bound, mpi.Max)
	if err != nil {
		return err
	}
	estimate := int(math.Sqrt(bound))
	for n := 1; n <= 6; n++ {
		if n < estimate || n%2 != 0 {
			continue
		}
		if _, err := mpi.AllreduceValue(c, bound/float64(n), mpi.Sum); err != nil {
			return err
		}
	}
	return c.Barrier()
}
