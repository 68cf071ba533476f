// Ranks with a finding add one to a counter, which the root reads in its own part of the window.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	counter, err := mpi.NewWindow[int](c, 1)
	if err != nil {
		return err
	}
	if err := counter.Fence(); err != nil {
		return err
	}
	var sends []*mpi.Request
	if score := rand.Float64(); c.Rank() != 0 && score > 0.5 {
		if _, err := counter.FetchAndOp(1, mpi.Sum, 0, 0); err != nil {
			return err
		}
		sends = append(sends, c.Isend(score, 0, 0))
	}
	if err := counter.Fence(); err != nil {
		return err
	}
	if c.Rank() == 0 {
		for range counter.Local()[0] {
			var score float64
			if _, err := c.Recv(&score, mpi.AnySource, 0); err != nil {
				return err
			}
			fmt.Println(score)
		}
	}
	if err := mpi.WaitAll(sends...); err != nil {
		return err
	}
	return counter.Free()
}
