// All ranks run one long loop, in which the owner of each row sends it to the root.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const rows = 6000
	per := (rows + world.Size() - 1) / world.Size()
	sent := 0
	for i := range rows {
		owner := i / per
		if owner == 0 {
			continue
		}
		if world.Rank() == owner {
			if err := world.Send(i, 0, 0); err != nil {
				return err
			}
			sent++
		} else if world.Rank() == 0 {
			if _, err := world.Recv(new(int), owner, 0); err != nil {
				return err
			}
		}
	}
	total, err := mpi.AllreduceValue(world, sent, mpi.Sum)
	for range total / rows {
		world.Barrier()
	}
	return err
}
