// Searchers keep a receive open for a stop message, and count the messages to clean up.
package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var winner int
		stop := c.Irecv(&winner, mpi.AnySource, 0)
		mine := c.Rank() == c.Size()-1
		var told []*mpi.Request
		for try := 0; ; try++ {
			_, done, err := stop.Test()
			if err != nil {
				return err
			}
			if done {
				break
			}
			if mine && try == 10 {
				for r := range c.Size() {
					told = append(told, c.Isend(c.Rank(), r, 0))
				}
			}
			time.Sleep(time.Duration(try) * time.Microsecond)
		}
		fmt.Println("winner", winner)
		spare := c.Irecv(&winner, mpi.AnySource, 1)
		if err := errors.Join(mpi.WaitAll(told...), c.Barrier()); err != nil {
			return err
		}
		if _, done, _ := spare.Test(); !done {
			spare.Cancel()
			if _, err := spare.Wait(); !errors.Is(err, context.Canceled) {
				return err
			}
		}
		return nil
	})
}
