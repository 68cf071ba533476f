// A rank whose particles are all filtered out skips the reduction.
//
//corpus:unseen
package main

import (
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

type particle struct{ x, v float64 }

func run(world *mpi.Comm) error {
	rng := rand.New(rand.NewPCG(uint64(world.Rank()), 7))
	ps := make([]particle, 1000)
	for i := range ps {
		ps[i] = particle{rng.Float64(), rng.NormFloat64()}
	}
	ps = slices.DeleteFunc(ps, func(p particle) bool { return p.v < 3 })
	if len(ps) == 0 { // BUG: collective
		return nil // BUG: collective
	}
	_, err := mpi.AllreduceValue(world, len(ps), mpi.Sum) // BUG: collective
	return err
}
