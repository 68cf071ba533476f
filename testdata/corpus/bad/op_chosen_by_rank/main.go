// The root asks for the maximum while the others ask for the sum.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func opFor(rank int) mpi.Op {
	if rank == 0 { // BUG: collective
		return mpi.Max // BUG: collective
	}
	return mpi.Sum // BUG: collective
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var result float64
	return world.Allreduce(1.5, &result, opFor(world.Rank())) // BUG: collective
}
