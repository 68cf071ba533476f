// Only the even ranks have something to put.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func publish(w *mpi.Window[int], rank int, values []int) error {
	if err := w.Fence(); err != nil {
		return err
	}
	if err := w.Put(values, 0, rank); err != nil {
		return err
	}
	return w.Fence()
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, world.Size())
	check(err)
	var values []int
	if world.Rank()%2 == 0 {
		values = append(values, 1)
	}
	check(publish(w, world.Rank(), values))
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
