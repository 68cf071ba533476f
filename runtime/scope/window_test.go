package scope_test

import (
	"errors"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestWindows(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		s := must(NewTables[[2]float32](world))
		cells := must(s.NewWindowCells(1))
		ok(cells.Fence())
		ok(cells.Put([][2]float32{{1, 2}}, 1-s.Rank(), 0))
		ok(cells.Fence())
		same(cells.Local(), [][2]float32{{1, 2}})
		same(errors.Is(failure(must(NewTables[string](world)).NewWindowCells(1)), mpi.ErrBuffer), true)

		// Two fields of one type never pair.
		open := s.NewWindowHits
		if s.Rank() == 1 {
			open = s.NewWindowMisses
		}
		says(t, failure(open(1)), "Tables.NewWindowHits", "Tables.NewWindowMisses", "window_test.go")
		return cells.Free()
	})
}
