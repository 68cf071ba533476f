// The root gets a writer that gathers, and the others get one that does nothing.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type writer interface{ write(x float64) error }

type gatherer struct{ comm *mpi.Comm }

func (g gatherer) write(x float64) error {
	all := make([]float64, g.comm.Size())
	return g.comm.Gather(x, all, 0) // BUG: collective
}

type discard struct{}

func (discard) write(float64) error { return nil }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var w writer = discard{} // BUG: collective
	if world.Rank() == 0 {   // BUG: collective
		w = gatherer{world} // BUG: collective
	}
	return w.write(1) // BUG: collective
}
