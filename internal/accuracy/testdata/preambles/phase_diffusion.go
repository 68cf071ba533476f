package startup

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const tagEdgeUp, tagEdgeDown = 7201, 7202

// A heatedRod is one rank's part of a rod, with a ghost cell at each end.
type heatedRod struct {
	comm         *mpi.Comm
	below, above int
	now, next    []float64
}

func (r *heatedRod) exchange() error {
	n := len(r.now) - 2
	return mpi.WaitAll(
		r.comm.Irecv(r.now[:1], r.below, tagEdgeUp),
		r.comm.Irecv(r.now[n+1:], r.above, tagEdgeDown),
		r.comm.Isend(r.now[n:n+1], r.above, tagEdgeUp),
		r.comm.Isend(r.now[1:2], r.below, tagEdgeDown),
	)
}

func (r *heatedRod) advance() (change float64) {
	for i := 1; i < len(r.now)-1; i++ {
		r.next[i] = r.now[i] + 0.25*(r.now[i-1]-2*r.now[i]+r.now[i+1])
		change = math.Max(change, math.Abs(r.next[i]-r.now[i]))
	}
	r.now, r.next = r.next, r.now
	return change
}

// diffusionPhase is a long time loop with halo exchanges, which ends early if it converges.
func diffusionPhase(world *mpi.Comm, deck runDeck) error {
	rod := &heatedRod{world, world.Rank() - 1, world.Rank() + 1, make([]float64, deck.Cells+2), make([]float64, deck.Cells+2)}
	if rod.below < 0 {
		rod.below = mpi.ProcNull
	}
	if rod.above == world.Size() {
		rod.above = mpi.ProcNull
	}
	for i := 1; i <= deck.Cells; i++ {
		rod.now[i] = math.Sin(float64(world.Rank()*deck.Cells + i))
	}
	for step := 1; step <= deck.Steps; step++ {
		if err := rod.exchange(); err != nil {
			return err
		}
		change := rod.advance()
		if step%deck.Every != 0 {
			continue
		}
		largest, err := mpi.AllreduceValue(world, change, mpi.Max)
		if err != nil {
			return err
		}
		if largest < deck.Tolerance {
			break
		}
	}
	return nil
}
