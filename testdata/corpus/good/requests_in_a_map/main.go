// Requests are kept in a map by peer.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	pending := map[int]*mpi.Request{}
	got := make([]int, world.Size())
	for r := range world.Size() {
		pending[r] = world.Irecv(&got[r], r, 0)
	}
	for r := range world.Size() {
		if err := world.Send(r, r, 0); err != nil {
			return err
		}
	}
	for len(pending) > 0 {
		for r, req := range pending {
			_, done, err := req.Test()
			if err != nil {
				return err
			}
			if done {
				got[r]++
				delete(pending, r)
			}
		}
	}
	return world.Barrier()
}
