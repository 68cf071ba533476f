// The shift sends to the right and also receives from the right, which works for two ranks only.
package main

import (
	"cases/bad/shift_names_one_neighbour_twice/topology"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	ring := topology.NewRing(world)
	_, err := ring.Shift(1.5) // BUG: deadlock
	return err
}
