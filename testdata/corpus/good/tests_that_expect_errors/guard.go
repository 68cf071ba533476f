// Package guard has tests that provoke the runtime's errors on one rank and handle them.
package guard

import (
	"context"
	"errors"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Poll receives a number, or gives up after a while.
func Poll(c *mpi.Comm, patience time.Duration) (v int, ok bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err = c.WithContext(ctx).Recv(&v, mpi.AnySource, 1)
	if errors.Is(err, context.DeadlineExceeded) {
		return 0, false, nil
	}
	return v, err == nil, err
}
