package sum

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestRanks(t *testing.T) {
	mpitest.Run(t, 3, func(world *mpi.Comm) error {
		if world.Rank() == 0 { // BUG: collective
			if got, err := Ranks(world); err != nil || got != 3 { // BUG: collective
				t.Errorf("Ranks = %d, %v", got, err)
			}
		}
		return nil
	})
}
