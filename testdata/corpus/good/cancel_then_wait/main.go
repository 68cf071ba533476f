// A receive that nothing matches is cancelled and waited for, and then its buffer is free.
package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	inbox := make([]byte, 16)
	req := world.Irecv(inbox, mpi.AnySource, 9)
	if err := world.Barrier(); err != nil {
		return err
	}
	req.Cancel()
	if _, err := req.Wait(); !errors.Is(err, context.Canceled) {
		return fmt.Errorf("got %v, want a cancelled receive", err)
	}
	inbox[0] = 1
	return nil
}
