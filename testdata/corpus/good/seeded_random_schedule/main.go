// A generator with a fixed seed gives every rank the same schedule; another is seeded by the rank.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	shared := rand.New(rand.NewPCG(1, 2))
	private := rand.New(rand.NewPCG(uint64(world.Rank()), 2))
	for range 10 {
		x := private.Float64()
		if shared.IntN(2) == 0 {
			if err := world.Bcast(&x, shared.IntN(world.Size())); err != nil {
				return err
			}
		}
	}
	return nil
}
