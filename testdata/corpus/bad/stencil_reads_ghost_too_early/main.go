// The interior loop starts one cell too soon and reads the ghost cell that is being received.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	const n = 8
	u, next := make([]float64, n+2), make([]float64, n+2)
	recv := world.Irecv(u[:1], left, 0) // BUG: inflight
	send := world.Isend(u[n:n+1], right, 0)
	for i := 1; i < n; i++ { // BUG: inflight
		next[i] = (u[i-1] + u[i+1]) / 2 // BUG: inflight
	}
	return mpi.WaitAll(recv, send) // BUG: inflight
}
