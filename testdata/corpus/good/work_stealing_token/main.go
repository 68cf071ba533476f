// Safra-style termination: a token circles until it comes back clean.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type token struct {
	Dirty bool
	Stop  bool
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Size() == 1 {
			return nil
		}
		next, prev := (c.Rank()+1)%c.Size(), (c.Rank()-1+c.Size())%c.Size()
		work := 1 + rand.IntN(4)
		var t token
		for !t.Stop {
			if c.Rank() == 0 {
				t = token{Stop: work == 0 && !t.Dirty}
				if err := c.Send(t, next, 0); err != nil {
					return err
				}
			}
			if _, err := c.Recv(&t, prev, 0); err != nil {
				return err
			}
			if work > 0 {
				work--
				t.Dirty = true
			}
			if c.Rank() != 0 {
				if err := c.Send(t, next, 0); err != nil {
					return err
				}
			}
		}
		return c.Barrier()
	})
}
