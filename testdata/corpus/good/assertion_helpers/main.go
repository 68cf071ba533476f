// Helpers in another package end the job, so the branches that call them are not divergence.
package main

import (
	"cases/good/assertion_helpers/must"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	env := must.Get(mpi.Init())
	defer func() { must.Do(env.Finalize()) }()
	world := env.World()
	if world.Rank() > world.Size() {
		must.Die("impossible rank")
		return
	}
	cells := 10 + world.Rank()
	must.Hold(cells > 0, "no cells")
	total := must.Get(mpi.AllreduceValue(world, cells, mpi.Sum))
	if total > 5 {
		must.Do(world.Barrier())
	}
}
