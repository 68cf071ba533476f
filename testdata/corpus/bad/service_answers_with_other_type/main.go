// The answer is received as an int.
package main

import (
	"context"
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func serve(c *mpi.Comm, table []float64) error {
	for {
		var key int
		status, err := c.Recv(&key, mpi.AnySource, 0)
		if errors.Is(err, context.Canceled) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := c.Send(table[key], status.Source, 1); err != nil && !errors.Is(err, context.Canceled) { // BUG: buftype
			return err
		}
	}
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		service, err := world.Dup()
		if err != nil {
			return err
		}
		defer service.Free()
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		stopped := make(chan error)
		go func() { stopped <- serve(service.WithContext(ctx), []float64{1, 2, 3}) }()
		for key := range 3 {
			owner := (world.Rank() + key) % world.Size()
			if err := service.Send(key, owner, 0); err != nil {
				return err
			}
			var value int                                             // BUG: buftype
			if _, err := service.Recv(&value, owner, 1); err != nil { // BUG: buftype
				return err
			}
		}
		if err := world.Barrier(); err != nil {
			return err
		}
		cancel()
		return <-stopped
	})
}
