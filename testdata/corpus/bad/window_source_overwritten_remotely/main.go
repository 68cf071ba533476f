// A put's buffer lies in the window.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 3 {
		return nil
	}
	rank := world.Rank()
	w, err := mpi.NewWindow[int](world, 8)
	if err != nil {
		return err
	}
	defer w.Free()
	local := w.Local()
	check(w.LockAll())
	if rank == 0 { // BUG: window
		check(w.Put(local[0:2], 2, 0)) // BUG: window
	}
	check(world.Barrier())
	if rank == 1 { // BUG: window
		check(w.Put([]int{1}, 0, 1)) // BUG: window
	}
	check(w.FlushAll())
	check(world.Barrier())
	return w.UnlockAll()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
