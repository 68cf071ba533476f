// One package starts a send, and a generic helper of another scales the buffer before the Wait.
//
//corpus:unseen
package main

import (
	"cases/bad/subpackage_scales_pending_buffer/vec"
	"cases/bad/subpackage_scales_pending_buffer/wire"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	flux := []float64{1, 2, 3}
	pending := wire.Post(world, flux, right) // BUG: inflight
	vec.Scale(flux, 0.5)                     // BUG: inflight
	if _, err := world.Recv(make([]float64, 3), left, 0); err != nil {
		return err
	}
	return pending.Finish() // BUG: inflight
}
