// A large Jacobi solver stops on each rank's own change.
package main

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const n = 2000
	rank, size := world.Rank(), world.Size()
	u, next := make([]float64, n+2), make([]float64, n+2)
	left, right := rank-1, rank+1
	if rank == 0 {
		left, u[0], next[0] = mpi.ProcNull, 1, 1
	}
	if right == size {
		right = mpi.ProcNull
	}
	for range 100000 { // BUG: collective
		if _, err := world.Sendrecv(u[1], left, 0, &u[n+1], right, 0); err != nil {
			return err
		}
		if _, err := world.Sendrecv(u[n], right, 1, &u[0], left, 1); err != nil {
			return err
		}
		change := 0.0
		for i := 1; i <= n; i++ {
			next[i] = (u[i-1] + u[i+1]) / 2
			change = math.Max(change, math.Abs(next[i]-u[i]))
		}
		u, next = next, u
		if _, err := mpi.AllreduceValue(world, change, mpi.Max); err != nil { // BUG: collective
			return err
		}
		if change < 1e-2 { // BUG: collective
			break // BUG: collective
		}
	}
	return nil
}
