// Goroutines take turns with one communicator, ordered by channels.
package main

import (
	"errors"
	"strconv"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		errs := make([]error, 3)
		previous := make(chan struct{})
		close(previous)
		for i := range errs {
			before, after := previous, make(chan struct{})
			go func() {
				defer close(after)
				<-before
				errs[i] = c.BarrierTag(strconv.Itoa(i))
			}()
			previous = after
		}
		<-previous
		var mu sync.Mutex
		cond, ready := sync.NewCond(&mu), false
		go func() {
			err := c.BarrierTag("background")
			mu.Lock()
			errs[0], ready = errors.Join(errs[0], err), true
			mu.Unlock()
			cond.Signal()
		}()
		mu.Lock()
		for !ready {
			cond.Wait()
		}
		mu.Unlock()
		return errors.Join(append(errs, c.Barrier())...)
	})
}
