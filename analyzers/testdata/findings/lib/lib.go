package lib

import "github.com/mpivet/mpivet/runtime/mpi"

func Sync(c *mpi.Comm) error { return c.Barrier() }

// Faulty is reported here, and not again where it is called.
func Faulty(c *mpi.Comm) {
	if c.Rank() == 1 {
		c.Barrier() // want `^collective: Barrier is called on only some ranks, since lib.go:9 depends on Rank\(\), .* \[-1: this condition depends on Rank\(\)\]$`
	}
}
