// A local signal or deadline is reduced before anyone stops; a context carries the decision.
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
		for agreed.Err() == nil {
			wish := len(interrupts) > 0 || local.Err() != nil
			all, err := mpi.AllreduceValue(c, wish, mpi.Or)
			if err != nil {
				return err
			}
			if all {
				stop()
			}
		}
		select {
		case <-agreed.Done():
			return c.BarrierTag("stopped")
		default:
			return nil
		}
	})
}
