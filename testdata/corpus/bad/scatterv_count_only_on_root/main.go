// Only the root knows how many items there are, so the others make no room for theirs.
package main

import (
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var all []float64
		if c.Rank() == 0 {
			all = make([]float64, 50)
		}
		counts := make([]int, c.Size())
		for i := range len(all) {
			counts[i%len(counts)]++
		}
		mine := make([]float64, counts[c.Rank()])
		if err := c.Scatterv(all, counts, mine, 0); err != nil { // BUG: argument
			return err
		}
		log.Print(len(mine))
		return nil
	})
}
