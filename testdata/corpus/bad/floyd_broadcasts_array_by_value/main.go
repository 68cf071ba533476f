// The row is passed by value.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const n = 12

func owner(row, size int) int { return (size*(row+1) - 1) / n }

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		first, end := c.Rank()*n/c.Size(), (c.Rank()+1)*n/c.Size()
		rows := make([][n]int32, end-first)
		for i := range rows {
			for j := range n {
				rows[i][j] = 1 + rand.Int32N(20)
			}
		}
		var pivot [n]int32
		for k := range n {
			root := owner(k, c.Size())
			if root == c.Rank() {
				pivot = rows[k-first]
			}
			if err := c.Bcast(pivot, root); err != nil { // BUG: buftype
				return err
			}
			for i := range rows {
				for j := range n {
					rows[i][j] = min(rows[i][j], rows[i][k]+pivot[j])
				}
			}
		}
		var all [][n]int32
		return c.Gatherv(rows, &all, nil, 0)
	})
}
