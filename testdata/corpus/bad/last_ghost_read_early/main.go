// The sweep of the interior goes one cell too far, on a mesh whose size is an argument.
//
//corpus:unseen
package main

import (
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := 100000
	if len(os.Args) > 1 {
		n, _ = strconv.Atoi(os.Args[1])
	}
	u, next := make([]float64, n+2), make([]float64, n+2)
	size := world.Size()
	recv := world.Irecv(&u[n+1], (world.Rank()+1)%size, 0) // BUG: inflight
	send := world.Isend(u[1], (world.Rank()+size-1)%size, 0)
	for i := 2; i <= n; i++ {
		next[i] = (u[i-1] + u[i+1]) / 2 // BUG: inflight
	}
	return mpi.WaitAll(recv, send)
}
