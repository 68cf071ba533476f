// Each rank's own context ends its loop.
//
//corpus:unseen
package main

import (
	"context"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(1+20*world.Rank())*time.Millisecond)
	defer cancel()
	for ctx.Err() == nil { // BUG: collective
		if err := world.Barrier(); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
