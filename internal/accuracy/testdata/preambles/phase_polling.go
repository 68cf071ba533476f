package startup

import (
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const tagMigrant = 7401

// pollingPhase sends particles to random ranks, and polls until all have arrived.
func pollingPhase(world *mpi.Comm, deck runDeck) error {
	comm, err := world.Dup()
	if err != nil {
		return err
	}
	defer comm.Free()
	leaving, arriving := make([]int, comm.Size()), make([]int, comm.Size())
	var sends []*mpi.Request
	for range rand.IntN(deck.Every) {
		dest := rand.IntN(comm.Size())
		leaving[dest]++
		sends = append(sends, comm.Isend([3]float64{rand.Float64()}, dest, tagMigrant))
	}
	if err := comm.Allreduce(leaving, arriving, mpi.Sum); err != nil {
		return err
	}
	for arrived := 0; arrived < arriving[comm.Rank()]; {
		status, ok, err := comm.Iprobe(mpi.AnySource, tagMigrant)
		if err != nil {
			return err
		}
		if !ok {
			time.Sleep(100 * time.Microsecond)
			continue
		}
		var position [3]float64
		if _, err := comm.Recv(&position, status.Source, tagMigrant); err != nil {
			return err
		}
		arrived++
	}
	return mpi.WaitAll(sends...)
}
