package boundary

import (
	"fmt"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"

	"pghost/internal/mesh"
	"pghost/internal/options"
)

func TestMethods(t *testing.T) {
	for _, method := range []options.Method{options.BSPMA, options.SVAF, options.Persistent} {
		mpitest.Run(t, 4, func(world *mpi.Comm) error {
			m := mesh.New(world.Rank(), [3]int{2, 3, 4}, [3]int{2, 1, 2})
			v := m.NewVar()
			for i := range v {
				v[i] = float64(world.Rank())
			}
			x, err := New(world, m, [][]float64{v}, method)
			if err != nil {
				return err
			}
			defer x.Close()
			if err := x.Exchange(); err != nil {
				return err
			}
			for f, pe := range m.Neighbors {
				for c := range m.Ghosts(mesh.Face(f)) {
					if pe != mpi.ProcNull && v[c] != float64(pe) {
						return fmt.Errorf("%v: face %d holds %v", method, f, v[c])
					}
				}
			}
			return nil
		})
	}
}
