// The compiler reads n after the Bcast, so all ranks make the same number of trips.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main()                                 { mpi.Main(run) }
func agree(c *mpi.Comm, n int) (int, error) { defer fmt.Println("done"); return n, c.Bcast(&n, 0) }
func run(c *mpi.Comm) error {
	n := 0
	if c.Rank() == 0 {
		n = 3
	}
	n, err := agree(c, n)
	if err != nil {
		return err
	}
	for range n {
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
