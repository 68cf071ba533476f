//go:build linux && (amd64 || arm64)

package native

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestHandleSaysWhyItFails(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		if _, err := Handle(nil); !errors.Is(err, mpi.ErrArgument) {
			return fmt.Errorf("a nil communicator gave %v", err)
		}
		if _, err := Handle(world); !errors.Is(err, errNotItsLauncher) {
			return fmt.Errorf("ranks with no launcher got %v", err)
		}
		return world.Barrier()
	})
}
