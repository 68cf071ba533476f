// The test of the ring has two ranks, on which its left is its right.
//
//corpus:unseen
package main

import (
	"cases/bad/fault_beyond_what_test_shows/ring"
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error { return ring.New(c).Pass(c.Rank()) })
}
