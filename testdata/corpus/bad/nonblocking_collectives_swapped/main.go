// Even and odd ranks start two nonblocking collectives in different orders.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var sum, seed int
	var first, second *mpi.Request
	if world.Rank()%2 == 0 { // BUG: collective
		first = world.Iallreduce(1, &sum, mpi.Sum) // BUG: collective
		second = world.Ibcast(&seed, 0)            // BUG: collective
	} else {
		first = world.Ibcast(&seed, 0)              // BUG: collective
		second = world.Iallreduce(1, &sum, mpi.Sum) // BUG: collective
	}
	return mpi.WaitAll(first, second) // BUG: collective
}
