// The root waits for a message that nobody sends, under a time limit that is far off.
//
//corpus:unseen
package main

import (
	"context"
	"log"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
		defer cancel()
		if world.Rank() == 0 {
			var x int
			if _, err := world.WithContext(ctx).Recv(&x, 1, 0); err != nil { // BUG: deadlock
				log.Print(err)
			}
		}
		return nil
	})
}
