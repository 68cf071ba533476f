// The type can write itself but not read itself.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type label struct{ Text string }

func (l label) MarshalBinary() ([]byte, error) { return []byte(l.Text), nil }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	l := label{Text: "run 1"}
	return world.Bcast(&l, 0) // BUG: buftype
}
