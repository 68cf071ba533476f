// Random contents, sorted, filtered and formatted, never change how many collectives run.
package main

import (
	"cmp"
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
		slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.density, b.density) })
		for i := range cells {
			if err := c.Allreduce(&cells[i].density, &cells[i].density, mpi.Sum); err != nil {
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
