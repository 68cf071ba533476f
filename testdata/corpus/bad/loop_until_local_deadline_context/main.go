//corpus:unseen

// The loop ends with each rank's own deadline.
package main

import (
	"context"
	"os"
	"os/signal"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		local, release := context.WithTimeout(context.Background(), 3*time.Millisecond)
		defer release()
		agreed, stop := context.WithCancel(context.Background())
		defer stop()
		for local.Err() == nil { // BUG: collective
			wish := len(interrupts) > 0 || local.Err() != nil
			all, err := mpi.AllreduceValue(c, wish, mpi.Or) // BUG: collective
			if err != nil {
				return err
			}
			if all {
				stop()
			}
		}
		select {
		case <-agreed.Done():
			return c.BarrierTag("stopped") // BUG: collective
		default:
			return nil
		}
	})
}
