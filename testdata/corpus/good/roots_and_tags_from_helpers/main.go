// Roots, tags and lengths come from small helpers and expressions in the size.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

const tagBase = 100

func middle(c *mpi.Comm) int { return c.Size() / 2 }

func tagFor(field, step int) int { return tagBase + 10*step + field }

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		n := c.Size()
		table, mine := make([]int32, 3*n), make([]int32, 3)
		if err := c.Scatter(table, mine, middle(c)); err != nil {
			return err
		}
		for step := range 2 {
			tag := tagFor(1, step)
			if _, err := c.Sendrecv(mine[:1], n-1-c.Rank(), tag, mine[1:], n-1-c.Rank(), tag); err != nil {
				return err
			}
		}
		var top int32
		return c.Reduce(mine[0], &top, mpi.BitOr, n-1)
	})
}
