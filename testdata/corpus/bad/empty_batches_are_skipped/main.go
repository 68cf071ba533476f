// Empty batches are not sent, but every rank expects one from each other rank.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	batches := make([][]float64, c.Size())
	for range 20 {
		// A walker starts in the middle of its rank's interval, and seldom leaves it.
		x := float64(c.Rank()) + 0.5 + 0.1*rand.NormFloat64()
		owner := min(max(int(x), 0), c.Size()-1)
		batches[owner] = append(batches[owner], x)
	}
	var sends []*mpi.Request
	for r, batch := range batches {
		if r == c.Rank() || len(batch) == 0 { // BUG: deadlock
			continue
		}
		sends = append(sends, c.Isend(batch, r, 0))
	}
	mine := batches[c.Rank()]
	for range c.Size() - 1 {
		var batch []float64
		if _, err := c.Recv(&batch, mpi.AnySource, 0); err != nil { // BUG: deadlock
			return err
		}
		mine = append(mine, batch...)
	}
	fmt.Println(mine)
	return mpi.WaitAll(sends...)
}
