// Package replica holds one temperature of the ladder.
package replica

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type state [3]float64

func (s state) energy() (e float64) {
	for _, x := range s {
		e += (x*x - 1) * (x*x - 1)
	}
	return e
}

type Replica struct {
	comm    *mpi.Comm
	common  *rand.Rand // the same stream on all ranks
	private *rand.Rand
	x       state
	Swaps   int
	Samples []state
}

func New(c *mpi.Comm, seed uint64) *Replica {
	stream := func(id int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(id))) }
	return &Replica{comm: c, common: stream(0), private: stream(c.Rank() + 1)}
}

func beta(rank int) float64 { return 4 / float64(rank+1) }

func (r *Replica) Walk(steps int) {
	for range steps {
		y := r.x
		y[r.private.IntN(len(y))] += r.private.NormFloat64() / 2
		if r.private.Float64() < math.Exp(beta(r.comm.Rank())*(r.x.energy()-y.energy())) {
			r.x = y
		}
	}
}

// Swap pairs the ranks at random. Both of a pair come to the same verdict.
func (r *Replica) Swap() error {
	me := r.comm.Rank()
	order := r.common.Perm(r.comm.Size())
	for k := 0; k+1 < len(order); k += 2 {
		a, b, dice := order[k], order[k+1], r.common.Float64()
		if me != a && me != b {
			continue
		}
		peer := a + b - me
		var e [2]float64
		side := 0
		if me == b {
			side = 1
		}
		e[side] = r.x.energy()
		if _, err := r.comm.Sendrecv(&e[side], peer, 1, &e[1-side], peer, 1); err != nil {
			return err
		}
		if dice >= math.Exp((beta(a)-beta(b))*(e[0]-e[1])) {
			continue
		}
		if _, err := r.comm.Sendrecv(r.x, peer, 2, &r.x, peer, 2); err != nil {
			return err
		}
		r.Swaps++
	}
	return nil
}

// MaybeSample now and then shows all ranks the state of a random replica.
func (r *Replica) MaybeSample() error {
	if r.common.IntN(4) != 0 {
		return nil
	}
	x := r.x
	if err := r.comm.Bcast(&x, r.common.IntN(r.comm.Size())); err != nil {
		return err
	}
	r.Samples = append(r.Samples, x)
	return nil
}
