// The && skips the collective vote on ranks whose own answer is no.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func allAgree(c *mpi.Comm, mine bool) bool {
	all, err := mpi.AllreduceValue(c, mine, mpi.And) // BUG: collective
	if err != nil {
		panic(err)
	}
	return all
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	converged := float64(world.Rank())*0.01 < 0.015
	if converged && allAgree(world, converged) { // BUG: collective
		fmt.Println("converged")
	}
	return nil
}
