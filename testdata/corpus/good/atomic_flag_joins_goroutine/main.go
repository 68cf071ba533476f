// The main goroutine computes until an atomic flag says that the background reduction is done.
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
			go func() {
				failure = c.Allreduce(&sum, &sum, mpi.Sum)
				done.Store(true)
			}()
			for !done.Load() {
				time.Sleep(100 * time.Microsecond)
			}
			if failure != nil {
				return failure
			}
			if err := c.Bcast(&sum, 0); err != nil {
				return err
			}
		}
		return nil
	})
}
