// A rank takes a task from the next one.
package main

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func withLock(w *mpi.Window[int], target int, f func() error) error {
	if err := w.Lock(target); err != nil {
		return err
	}
	return errors.Join(f(), w.Unlock(target))
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 1)
	check(err)
	victim := (world.Rank() + 1) % world.Size()
	check(withLock(w, world.Rank(), func() error { // BUG: window
		_, err := w.FetchAndOp(1, mpi.Sum, victim, 0) // BUG: window
		return err
	}))
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
