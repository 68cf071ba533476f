// The counter is raised after the send, so the partner never gets its turn.
package main

import (
	"cmp"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		limit := 9 + len(os.Args)
		if c.Size() < 2 || c.Rank() >= 2 { // BUG: deadlock
			return c.Barrier() // BUG: deadlock
		}
		partner := 1 - c.Rank()
		for count := 0; count < limit; {
			if c.Rank() == count%2 {
				if err := c.Send(&count, partner, 0); err != nil { // BUG: deadlock
					return err
				}
				count++ // BUG: deadlock
			} else if _, err := c.Recv(&count, partner, 0); err != nil { // BUG: deadlock
				return err
			}
		}
		for size := 1; size <= 1<<16; size *= 4 {
			buf := make([]byte, size)
			first, second := func() error { return c.Send(buf, partner, 1) }, func() error { _, err := c.Recv(buf, partner, 1); return err }
			if c.Rank() == 1 {
				first, second = second, first
			}
			if err := cmp.Or(first(), second()); err != nil {
				return err
			}
		}
		return c.Barrier() // BUG: deadlock
	})
}
