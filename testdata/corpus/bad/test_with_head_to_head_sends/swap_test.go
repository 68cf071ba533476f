package swap

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestPartner(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		peer := Partner(world.Rank())
		if err := world.Send(world.Rank(), peer, 0); err != nil { // BUG: deadlock
			return err
		}
		var got int
		_, err := world.Recv(&got, peer, 0) // BUG: deadlock
		return err
	})
}
