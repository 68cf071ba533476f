// Two nonblocking collectives fill one slice.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var got []int
	first := world.Iallgather(1, &got)
	second := world.Iallgather(2, &got) // BUG: inflight
	return mpi.WaitAll(first, second)
}
