// A receive that nothing matches ends with its context.
package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Millisecond)
	defer cancel()
	var steer int
	if _, err := world.WithContext(ctx).Recv(&steer, mpi.AnySource, 77); !errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("got %v, want a timeout", err)
	}
	return nil
}
