// The counts are in bytes, as C would have them with MPI_BYTE.
package main

import (
	"log"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		hits := make([]float64, 1+rand.IntN(100))
		counts := make([]int, c.Size())
		if err := c.Allgather(len(hits), counts); err != nil {
			return err
		}
		total := 0
		for r, n := range counts {
			total += n
			counts[r] = 8 * n
		}
		all := make([]float64, total)
		if err := c.Gatherv(hits, all, counts, 0); err != nil { // BUG: argument
			return err
		}
		log.Print(len(all))
		return nil
	})
}
