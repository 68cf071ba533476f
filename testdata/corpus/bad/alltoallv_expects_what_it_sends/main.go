// Each rank sends one more element than its number, and expects as many from everybody.
package main

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		each := c.Rank() + 1
		counts := slices.Repeat([]int{each}, c.Size())
		out, in := make([]float64, each*c.Size()), make([]float64, each*c.Size())
		return c.Alltoallv(out, counts, in, counts) // BUG: argument
	})
}
