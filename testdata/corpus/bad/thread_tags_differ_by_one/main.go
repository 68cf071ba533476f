// The receiving threads count tags from one.
package main

import (
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"golang.org/x/sync/errgroup"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		const threads = 3
		right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		out, in := make([]float64, 4*threads), make([]float64, 4*threads)
		var group errgroup.Group
		for t := range threads {
			group.Go(func() error { return c.Ssend(out[4*t:][:4], right, t) }) // BUG: deadlock
			group.Go(func() error {
				_, err := c.Recv(in[4*t:][:4], left, t+1) // BUG: deadlock
				return err
			})
		}
		if err := group.Wait(); err != nil { // BUG: deadlock
			return err
		}
		timer := time.AfterFunc(time.Hour, func() { c.Abort(9) })
		defer timer.Stop()
		return c.Allreduce(in, out, mpi.Sum)
	})
}
