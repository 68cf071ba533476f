//corpus:unseen

// The background barrier is not waited for.
package main

import (
	"errors"
	"fmt"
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
		go func() { // BUG: concurrent
			err := c.BarrierTag("background") // BUG: concurrent
			mu.Lock()
			errs[0], ready = errors.Join(errs[0], err), true
			mu.Unlock()
			cond.Signal()
		}()
		mu.Lock()
		fmt.Println(ready) // BUG: concurrent
		mu.Unlock()
		return errors.Join(append(errs, c.Barrier())...) // BUG: concurrent
	})
}
