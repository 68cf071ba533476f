// The ranks find their longest list round a ring, and pad to that before they reduce.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	var keys []float64
	for rand.Float64() < 0.9 {
		keys = append(keys, rand.Float64())
	}
	longest := len(keys)
	for range c.Size() - 1 {
		var theirs int
		if _, err := c.Sendrecv(longest, (c.Rank()+1)%c.Size(), 0, &theirs, (c.Rank()+c.Size()-1)%c.Size(), 0); err != nil {
			return err
		}
		longest = max(longest, theirs)
	}
	for len(keys) < longest {
		keys = append(keys, math.Inf(1))
	}
	return c.Allreduce(keys, make([]float64, len(keys)), mpi.Min)
}
