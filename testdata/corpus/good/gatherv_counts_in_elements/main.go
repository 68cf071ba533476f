// The counts are in coordinates, as the buffer is.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func sum(counts []int) (n int) {
	for _, x := range counts {
		n += x
	}
	return n
}

func run(c *mpi.Comm) error {
	particles, counts := 1+rand.IntN(10), make([]int, c.Size())
	if err := c.Allgather(3*particles, counts); err != nil {
		return err
	}
	return c.Allgatherv(make([]float64, 3*particles), make([]float64, sum(counts)), counts)
}
