// Only the even ranks have something to put.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func publish(w *mpi.Window[int], rank int, values []int) error {
	if len(values) == 0 { // BUG: collective
		return nil // BUG: collective
	}
	if err := w.Fence(); err != nil { // BUG: collective
		return err
	}
	if err := w.Put(values, 0, rank); err != nil {
		return err
	}
	return w.Fence() // BUG: collective
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, world.Size())
	check(err)
	var values []int
	if world.Rank()%2 == 0 {
		values = append(values, 1)
	}
	check(publish(w, world.Rank(), values)) // BUG: collective
	return w.Free()                         // BUG: collective
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
