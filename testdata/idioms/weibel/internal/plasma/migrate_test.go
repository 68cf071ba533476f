package plasma

import (
	"fmt"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"

	"weibel/internal/deck"
	"weibel/internal/grid"
)

func TestDiagonalMove(t *testing.T) {
	mpitest.Run(t, 4, func(world *mpi.Comm) error {
		p, err := grid.New(world, 8, 8)
		if err != nil {
			return err
		}
		defer p.Free()
		s, err := Load(p, deck.Species{PerCell: 1, XTo: 1, YTo: 1}, 1)
		if err != nil {
			return err
		}
		m, err := NewMover(p)
		if err != nil {
			return err
		}
		defer m.Free()
		for k := range s.Items {
			s.Items[k].Pos[0]++
			s.Items[k].Pos[1]--
		}
		if err := m.Migrate(s); err != nil {
			return err
		}
		if len(s.Items) != 16 {
			return fmt.Errorf("%d particles, want 16", len(s.Items))
		}
		return nil
	})
}
