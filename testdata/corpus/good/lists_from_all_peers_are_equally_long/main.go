// Each rank gets the same batches in its own order, so that the merged lists are equally long.
package main

import (
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	var mine []float64
	for range rand.IntN(3) {
		mine = append(mine, rand.Float64())
	}
	var sends []*mpi.Request
	for r := range c.Size() {
		if r != c.Rank() {
			sends = append(sends, c.Isend(mine, r, 0))
		}
	}
	all := slices.Clone(mine)
	for range c.Size() - 1 {
		var batch []float64
		if _, err := c.Recv(&batch, mpi.AnySource, 0); err != nil {
			return err
		}
		all = append(all, batch...)
	}
	if err := mpi.WaitAll(sends...); err != nil {
		return err
	}
	if len(all) == 0 {
		return nil
	}
	slices.Sort(all)
	return c.Allreduce(mpi.InPlace, all, mpi.Max)
}
