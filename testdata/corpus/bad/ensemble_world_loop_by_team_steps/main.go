//corpus:unseen

// A team's own step count bounds a loop on the world.
package main

import (
	"flag"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var members = flag.Int("members", 2, "members of the ensemble")

func simulate(team *mpi.Comm, seed uint64) (steps int, err error) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for x := 0.0; x < 3; steps++ {
		if rng.IntN(2) == 0 {
			if err := team.BarrierTag("resample"); err != nil {
				return 0, err
			}
		}
		dx, err := mpi.AllreduceValue(team, rand.Float64(), mpi.Max) // BUG: collective
		if err != nil {
			return 0, err
		}
		x += dx
	}
	return steps, nil
}

func main() {
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		member := world.Rank() % max(1, *members)
		team, err := world.Split(member, 0)
		if err != nil {
			return err
		}
		defer team.Free()
		steps, err := simulate(team, uint64(member))
		if err != nil {
			return err
		}
		longest, err := mpi.AllreduceValue(world, steps, mpi.Max)
		if err != nil {
			return err
		}
		for range min(steps, longest) { // BUG: collective
			if err := world.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
