// Workers send now and then during a long loop, and the root takes it all afterwards.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var reqs []*mpi.Request
	for step := range 3000 {
		if err := world.Barrier(); err != nil {
			return err
		}
		if step%700 == 699 {
			reqs = append(reqs, world.Isend(step, 0, 0))
		}
	}
	if world.Rank() == 0 {
		for range 4 * world.Size() {
			if _, err := world.Recv(new(int), mpi.AnySource, 0); err != nil {
				return err
			}
		}
	}
	return mpi.WaitAll(reqs...)
}
