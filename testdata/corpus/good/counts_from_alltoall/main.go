// Ranks send only where they have something, and learn from Alltoall whom to expect.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := world.Size()
	out := make([][]int, n)
	for range 10 {
		r := rand.IntN(n)
		out[r] = append(out[r], r)
	}
	sendCounts, recvCounts := make([]int, n), make([]int, n)
	for r := range out {
		sendCounts[r] = len(out[r])
	}
	if err := world.Alltoall(sendCounts, recvCounts); err != nil {
		return err
	}
	var reqs []*mpi.Request
	for r := range n {
		if recvCounts[r] > 0 {
			reqs = append(reqs, world.Irecv(make([]int, recvCounts[r]), r, 0))
		}
		if len(out[r]) > 0 {
			reqs = append(reqs, world.Isend(out[r], r, 0))
		}
	}
	if err := mpi.WaitAll(reqs...); err != nil {
		return err
	}
	return world.Barrier()
}
