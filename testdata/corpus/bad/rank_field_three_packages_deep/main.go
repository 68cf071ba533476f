// A field derived from the rank crosses three packages before it guards an Allreduce.
package main

import (
	"cases/bad/rank_field_three_packages_deep/config"
	"cases/bad/rank_field_three_packages_deep/solver"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	cfg := config.New(world.Rank(), 4) // BUG: collective
	return solver.Solve(world, cfg)    // BUG: collective
}
