// The compiler reads n after the Bcast, so all ranks make the same number of trips.
package main

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main()                                { mpi.Main(run) }
func agree(c *mpi.Comm, n int) (int, bool) { return n, c.Bcast(&n, 0) == nil }
func run(c *mpi.Comm) error {
	n := 0
	if c.Rank() == 0 {
		n = 3
	}
	n, ok := agree(c, n)
	if !ok {
		return errors.New("no steps")
	}
	for range n {
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
