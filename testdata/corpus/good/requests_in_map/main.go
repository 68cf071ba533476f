// Requests are kept in a map by peer and completed in map order.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	in := make([]int, world.Size())
	pending := map[int][]*mpi.Request{}
	for peer := range world.Size() {
		pending[peer] = append(pending[peer], world.Irecv(&in[peer], peer, 0), world.Isend(world.Rank(), peer, 0))
	}
	for peer, reqs := range pending {
		if err := mpi.WaitAll(reqs...); err != nil {
			return err
		}
		if got, want := in[peer], peer; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		delete(pending, peer)
	}
	return nil
}
