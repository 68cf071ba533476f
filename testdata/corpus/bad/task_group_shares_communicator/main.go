// A helper in the style of errgroup runs two collectives at once.
//
//corpus:unseen
package main

import (
	"cases/bad/task_group_shares_communicator/tasks"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var g tasks.Group
	var seed int
	g.Go(func() error { return world.Bcast(&seed, 0) }) // BUG: concurrent
	g.Go(world.Barrier)                                 // BUG: concurrent
	return g.Wait()
}
