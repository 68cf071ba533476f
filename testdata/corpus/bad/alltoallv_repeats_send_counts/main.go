// The counts to send are also given as those to receive.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func sum(counts []int) (n int) {
	for _, x := range counts {
		n += x
	}
	return n
}

func run(c *mpi.Comm) error {
	out, in := make([]int, c.Size()), make([]int, c.Size())
	for range 100 {
		out[rand.IntN(c.Size())]++
	}
	if err := c.Alltoall(out, in); err != nil {
		return err
	}
	return c.Alltoallv(make([]int32, sum(out)), out, make([]int32, sum(in)), out) // BUG: argument
}
