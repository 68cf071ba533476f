package lu

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestSingularEverywhere(t *testing.T) {
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		_, err := New(c, 4, func(i, j int) float64 { return 1 }).Determinant()
		if !errors.Is(err, ErrSingular) {
			return fmt.Errorf("got %v", err)
		}
		return c.Barrier()
	})
}
