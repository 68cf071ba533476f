//corpus:unseen

// Empty cells are dropped, so ranks have different numbers.
package main

import (
	"math/rand/v2"
	"os"
	"slices"
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type cell struct {
	density float64
	level   int
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		n := 3 + len(os.Args)
		cells := make([]cell, 0, n)
		for i := range n {
			if rand.IntN(2) == 0 {
				cells = append(cells, cell{rand.Float64(), i % 2})
			} else {
				cells = append(cells, cell{0, i % 2})
			}
		}
		cells = slices.DeleteFunc(cells, func(a cell) bool { return a.density == 0 }) // BUG: collective
		for i := range cells {                                                        // BUG: collective
			if err := c.Allreduce(&cells[i].density, &cells[i].density, mpi.Sum); err != nil { // BUG: collective
				return err
			}
		}
		samples := make([]float64, n)
		for i := range samples {
			samples[i] = rand.NormFloat64()
		}
		sort.Float64s(samples)
		slices.Reverse(samples)
		for chunk := range slices.Chunk(slices.Clone(samples), 2) {
			if err := c.Allreduce(chunk, chunk, mpi.Max); err != nil {
				return err
			}
		}
		return nil
	})
}
