package grid

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestFoldKeepsTheTotal(t *testing.T) {
	for _, n := range []int{1, 2, 4} {
		mpitest.Run(t, n, func(world *mpi.Comm) error {
			p, err := New(world, 9, 8)
			if err != nil {
				return err
			}
			defer p.Free()
			a := p.Array()
			for k := range a {
				a[k] = 1
			}
			if err := p.Fold(a); err != nil {
				return err
			}
			lost := float64(len(a))
			for k := range p.Cells() {
				lost -= a[k]
			}
			if lost, err = mpi.AllreduceValue(world, lost, mpi.Sum); err == nil && lost != 0 {
				t.Errorf("%d ranks lost %v", n, lost)
			}
			return err
		})
	}
}
