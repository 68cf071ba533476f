// Ranks group by a random phase, and each group runs its own collectives under that phase.
package main

import (
	"errors"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		for range 3 {
			temperature := rand.Float64()
			frozen := temperature < 0.5
			color := 0
			if frozen {
				color = 1
			}
			group, err := world.Split(color, 0)
			if err != nil {
				return err
			}
			if frozen {
				err = group.Allreduce(&temperature, &temperature, mpi.Min)
			} else if group.Size() > 1 {
				err = group.Bcast(&temperature, 1)
			}
			if err := errors.Join(err, group.Free()); err != nil {
				return err
			}
		}
		kind := rand.IntN(3)
		same, err := world.Split(kind, -world.Rank())
		if err != nil {
			return err
		}
		defer same.Free()
		for range kind {
			if err := same.Barrier(); err != nil {
				return err
			}
		}
		return world.Barrier()
	})
}
