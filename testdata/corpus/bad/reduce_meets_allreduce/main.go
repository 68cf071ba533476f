// The root calls Allreduce where the others call Reduce.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var sum int
	switch world.Rank() { // BUG: collective
	case 0: // BUG: collective
		return world.Allreduce(1, &sum, mpi.Sum) // BUG: collective
	default: // BUG: collective
		return world.Reduce(1, nil, mpi.Sum, 0) // BUG: collective
	}
}
