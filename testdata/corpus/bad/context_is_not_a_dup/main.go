// Each goroutine takes WithContext, which is still the same communicator.
//
//corpus:unseen
package main

import (
	"context"
	"errors"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func meet(c *mpi.Comm, tag string, done chan<- error) {
	done <- c.BarrierTag(tag) // BUG: concurrent
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	done := make(chan error)
	go meet(world.WithContext(ctx), "input", done) // BUG: concurrent
	go meet(world.WithContext(ctx), "mesh", done)  // BUG: concurrent
	return errors.Join(<-done, <-done)
}
