// Each team has a counter in one window, and whoever draws its first ticket reports to the root.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	teams := min(2, c.Size())
	counters, err := mpi.NewWindow[int](c, teams)
	if err != nil {
		return err
	}
	if err := counters.LockAll(); err != nil {
		return err
	}
	ticket, err := counters.FetchAndOp(1, mpi.Sum, 0, c.Rank()%teams)
	if err != nil {
		return err
	}
	if err := counters.UnlockAll(); err != nil {
		return err
	}
	var sends []*mpi.Request
	if ticket == 0 {
		sends = append(sends, c.Isend(c.Rank(), 0, 0))
	}
	if c.Rank() == 0 {
		for range teams {
			var first int
			if _, err := c.Recv(&first, mpi.AnySource, 0); err != nil {
				return err
			}
			fmt.Println(first)
		}
	}
	if err := mpi.WaitAll(sends...); err != nil {
		return err
	}
	return counters.Free()
}
