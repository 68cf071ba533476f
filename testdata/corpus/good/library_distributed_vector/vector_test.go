package vector

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestNormalize(t *testing.T) {
	for _, n := range []int{2, 3, 5} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			mpitest.Run(t, n, func(c *mpi.Comm) error {
				v, err := New(c, slices.Repeat([]float64{2}, c.Rank()))
				if err != nil {
					return err
				}
				if err := v.Normalize(); err != nil {
					return err
				}
				if x, err := v.At(0); err != nil || x <= 0 {
					t.Errorf("At(0) = %v, %v", x, err)
				}
				return nil
			})
		})
	}
}
