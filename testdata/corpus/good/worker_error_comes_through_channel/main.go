// Local errors of threads come back through a channel and a context, and end the job.
package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func compute(ctx context.Context, rows [][]float64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var wg sync.WaitGroup
	for _, row := range rows {
		wg.Add(1)
		go func() {
			defer wg.Done()
			if row[0] = rand.Float64(); row[0] > 2 {
				cancel(errors.New("overflow"))
			}
		}()
	}
	wg.Wait()
	return context.Cause(ctx)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		rows := [][]float64{{0}, {0}}
		for range 4 {
			done := make(chan error, 1)
			go func() { done <- compute(context.Background(), rows) }()
			select {
			case err := <-done:
				if err != nil {
					return err
				}
			case <-time.After(time.Minute):
				return errors.New("too slow")
			}
			for _, row := range rows {
				if err := c.Allreduce(row, row, mpi.Sum); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
