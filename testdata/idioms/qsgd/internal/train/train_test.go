package train

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestUnevenShards(t *testing.T) {
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		tr := New(c, 3, 2)
		for range c.Rank() {
			if _, err := tr.Step([]Example{{X: []float64{1, 0, 1}, Y: 2}}); err != nil {
				return err
			}
		}
		if err := tr.Join(); err != nil {
			return err
		}
		first, err := mpi.BcastValue(c, tr.w[0], 0)
		if first != tr.w[0] {
			t.Error("the copies have drifted apart")
		}
		return err
	})
}
