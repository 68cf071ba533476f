// Each step has a context with a time limit; the view ends, the communicator lives on.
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
	view := c.WithContext(ctx)
	if err := view.Allreduce(v, v, mpi.Max); err != nil {
		return fmt.Errorf("step: %w", err)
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
	v := float64(env.World().Rank())
	for range 20 {
		if err := step(ctx, env.World(), &v); err != nil {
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
