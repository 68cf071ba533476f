// Every rank has the same gathered counts, so it may skip the same empty ranks.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	mine := make([]int, world.Rank()%3)
	counts := make([]int, world.Size())
	if err := world.Allgather(len(mine), counts); err != nil {
		return err
	}
	for owner, n := range counts {
		if n == 0 {
			continue
		}
		block := mine
		if owner != world.Rank() {
			block = make([]int, n)
		}
		if err := world.Bcast(block, owner); err != nil {
			return err
		}
	}
	return nil
}
