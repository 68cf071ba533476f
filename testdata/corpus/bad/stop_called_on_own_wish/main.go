//corpus:unseen

// A rank stops on its own wish.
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
		for agreed.Err() == nil { // BUG: collective
			wish := len(interrupts) > 0 || local.Err() != nil
			all, err := mpi.AllreduceValue(c, wish, mpi.Or) // BUG: collective
			if err != nil {
				return err
			}
			if all && wish { // BUG: collective
				stop() // BUG: collective
			}
		}
		select {
		case <-agreed.Done(): // BUG: collective
			return c.BarrierTag("stopped") // BUG: collective
		default:
			return nil
		}
	})
}
