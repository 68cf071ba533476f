// Blocks are sent with the next block's tag.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var blocks = flag.Int("blocks", 5, "blocks in the pipeline")

func sweep(c *mpi.Comm, direction int, edge []float64) error {
	inside := func(r int) bool { return 0 <= r && r < c.Size() }
	from, to := c.Rank()-direction, c.Rank()+direction
	for b := 0; b < *blocks; b++ {
		if inside(from) {
			if _, err := c.Recv(edge, from, b); err != nil { // BUG: deadlock
				return err
			}
		}
		for i := range edge {
			edge[i]++
		}
		if inside(to) {
			if err := c.Send(edge, to, b+1); err != nil { // BUG: deadlock
				return err
			}
		}
	}
	return nil
}

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		edge := make([]float64, 4096)
		for _, direction := range [...]int{1, -1} {
			if err := sweep(c, direction, edge); err != nil { // BUG: deadlock
				return err
			}
		}
		return nil
	})
}
