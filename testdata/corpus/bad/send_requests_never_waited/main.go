// The receives are waited for, and the list of sends is forgotten.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	in := make([]int, world.Size())
	var sends, recvs []*mpi.Request
	for peer := range world.Size() {
		recvs = append(recvs, world.Irecv(&in[peer], peer, 0))
		sends = append(sends, world.Isend(peer, peer, 0)) // BUG: request
	}
	return mpi.WaitAll(recvs...) // BUG: request
}
