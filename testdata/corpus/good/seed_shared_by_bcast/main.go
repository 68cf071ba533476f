// All ranks draw from generators with the root's seed.
package main

import (
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	seed, err := mpi.BcastValue(world, time.Now().UnixNano(), 0)
	if err != nil {
		return err
	}
	shared, own := rand.New(rand.NewPCG(uint64(seed), 0)), rand.New(rand.NewPCG(uint64(world.Rank()), 1))
	for range 300 {
		x := own.Float64()
		var pick int
		if world.Rank()%2 == 0 {
			pick = shared.IntN(4)
		} else {
			pick = shared.IntN(4)
		}
		if pick == 0 || shared.Float64() < 0.1 {
			if err := world.Bcast(&x, shared.IntN(world.Size())); err != nil {
				return err
			}
		}
	}
	return nil
}
