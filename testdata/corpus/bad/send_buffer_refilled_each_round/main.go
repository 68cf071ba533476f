// One buffer is refilled for each destination while the earlier sends are pending.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		_, err := world.Recv(make([]int, 2), 0, 0)
		return err
	}
	job := make([]int, 2)
	var reqs []*mpi.Request
	for dest := 1; dest < world.Size(); dest++ {
		job[0], job[1] = dest*10, dest*10+10           // BUG: inflight
		reqs = append(reqs, world.Isend(job, dest, 0)) // BUG: inflight
	}
	return mpi.WaitAll(reqs...) // BUG: inflight
}
