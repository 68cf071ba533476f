package pair

import (
	"strconv"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestSwap(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		got, err := Swap(world, world.Rank())
		if got != 1-world.Rank() {
			t.Errorf("rank %d got %d", world.Rank(), got)
		}
		return err
	})
}

func TestSixthRank(t *testing.T) {
	mpitest.Run(t, 6, func(world *mpi.Comm) error {
		got, err := mpi.BcastValue(world, world.Rank(), 5)
		if err != nil || got != 5 {
			t.Fatalf("got %d, %v", got, err)
		}
		return world.Barrier()
	})
}

func TestSizes(t *testing.T) {
	for _, n := range []int{1, 2, 5} {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			t.Parallel()
			mpitest.Run(t, n, func(world *mpi.Comm) error {
				return world.Allgather(world.Rank(), make([]int, n))
			})
		})
	}
}
