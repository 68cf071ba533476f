// One struct, copied and passed through two packages, holds rank-derived and uniform fields.
package main

import (
	"flag"

	"cases/good/struct_mixes_rank_and_settings/config"
	"cases/good/struct_mixes_rank_and_settings/solver"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var solverSteps = flag.Int("solver-steps", 4, "number of steps")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	cfg := config.New(world, *solverSteps)
	return solver.New(world, cfg).Solve()
}
