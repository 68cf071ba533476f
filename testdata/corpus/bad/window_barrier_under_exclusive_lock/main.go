// Each rank signs a list on rank 0.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[bool](world, world.Size())
	check(err)
	check(w.Lock(0)) // BUG: window
	check(w.Put([]bool{true}, 0, world.Rank()))
	check(world.Barrier()) // BUG: window
	check(w.Unlock(0))
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
