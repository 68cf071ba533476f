// Rank 0 learns how deep the hierarchy of communicators is, and tells the others.
package main

import (
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	coarsest := 4
	if c.Rank() == 0 {
		if n, err := strconv.Atoi(os.Getenv("COARSEST")); err == nil && n >= 1 {
			coarsest = n
		}
	}
	if err := c.Bcast(&coarsest, 0); err != nil {
		return err
	}
	for side := 16; side > coarsest; side /= 3 {
		level, err := c.Dup()
		if err != nil {
			return err
		}
		defer level.Free()
	}
	return nil
}
