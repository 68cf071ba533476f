//corpus:unseen

// A rank leaves when its own counts balance.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		sent, received := 0, 0
		var reqs []*mpi.Request
		for range 1 + rand.IntN(4) {
			reqs = append(reqs, c.Isend(rand.Int64(), rand.IntN(c.Size()), 5))
			sent++
		}
		for {
			for {
				status, ok, err := c.Iprobe(mpi.AnySource, mpi.AnyTag)
				if err != nil {
					return err
				}
				if !ok {
					break
				}
				var task int64
				if _, err := c.Recv(&task, status.Source, status.Tag); err != nil {
					return err
				}
				received++
			}
			open, err := mpi.AllreduceValue(c, sent-received, mpi.Sum) // BUG: collective
			if err != nil {
				return err
			}
			if open == 0 || sent == received { // BUG: collective
				return mpi.WaitAll(reqs...) // BUG: collective
			}
		}
	})
}
