// A rank leaves the loop on its own signal. Each trip also tests a count that replay has lost.
package main

import (
	"context"
	"os"
	"os/signal"
	"reflect"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type layer struct{ Owner, Missing int }

//corpus:unseen
func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	mpi.Main(func(c *mpi.Comm) error {
		for epoch := range 3 {
			if reflect.ValueOf(layer{c.Rank(), epoch}).Field(1).Int() < 5 {
				if err := c.Barrier(); err != nil { // BUG: collective
					return err
				}
			}
			if ctx.Err() != nil { // BUG: collective
				break
			}
		}
		return c.Agree(nil) // BUG: collective
	})
}
