// The root sends the length first, and then data whose elements bound loops.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var plan []int
	if world.Rank() == 0 {
		for range 1 + rand.IntN(4) {
			plan = append(plan, rand.IntN(3))
		}
	}
	n := len(plan)
	if err := world.Bcast(&n, 0); err != nil {
		return err
	}
	if world.Rank() != 0 {
		plan = make([]int, n)
	}
	if err := world.Bcast(plan, 0); err != nil {
		return err
	}
	for _, rounds := range plan {
		for range rounds {
			if err := world.Barrier(); err != nil {
				return err
			}
		}
	}
	return nil
}
