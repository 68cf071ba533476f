// Cancel does not complete a request, so the buffer is still in flight when it is cleared.
//
//corpus:unseen
package main

import (
	"context"
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	inbox := make([]byte, 16)
	req := world.Irecv(inbox, mpi.AnySource, 9)                  // BUG: inflight
	req.Cancel()                                                 // BUG: inflight
	inbox[0] = 1                                                 // BUG: inflight
	if _, err := req.Wait(); !errors.Is(err, context.Canceled) { // BUG: inflight
		return err
	}
	return nil
}
