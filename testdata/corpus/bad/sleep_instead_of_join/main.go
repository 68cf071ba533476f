//corpus:unseen

// A sleep stands in for a join.
package main

import (
	"sync/atomic"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		for range 3 {
			var done atomic.Bool
			var failure error
			sum := 1
			go func() { // BUG: concurrent
				failure = c.Allreduce(&sum, &sum, mpi.Sum) // BUG: concurrent
				done.Store(true)
			}()
			time.Sleep(time.Millisecond) // BUG: concurrent
			if failure != nil {
				return failure
			}
			if err := c.Bcast(&sum, 0); err != nil { // BUG: concurrent
				return err
			}
		}
		return nil
	})
}
