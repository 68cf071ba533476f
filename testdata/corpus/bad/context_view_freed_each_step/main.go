// Freeing a view frees the communicator, which the next step uses.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func step(parent context.Context, c *mpi.Comm, v *float64) error {
	ctx, cancel := context.WithTimeout(parent, time.Minute)
	defer cancel()
	view := c.WithContext(ctx)                            // BUG: lifecycle
	defer view.Free()                                     // BUG: lifecycle
	if err := view.Allreduce(v, v, mpi.Max); err != nil { // BUG: lifecycle
		return fmt.Errorf("step: %w", err) // BUG: lifecycle
	}
	return nil
}

func run() (err error) {
	env, err := mpi.Init()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, env.Finalize()) }()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	comm, err := env.World().Dup() // BUG: lifecycle
	if err != nil {                // BUG: lifecycle
		return err
	}
	v := float64(comm.Rank()) // BUG: lifecycle
	for range 20 {
		if err := step(ctx, comm, &v); err != nil { // BUG: lifecycle
			return err
		}
	}
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
