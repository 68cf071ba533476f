// All parts are fetched into one list.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func collect[T any](w *mpi.Window[T], size, each int) ([]T, error) {
	all := make([]T, size*each)
	if err := w.Fence(); err != nil {
		return nil, err
	}
	for target := range size {
		if err := w.Get(all[target*each:(target+1)*each], target, 0); err != nil {
			return nil, err
		}
	}
	return all, w.Fence()
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[float32](world, 3)
	check(err)
	defer w.Free()
	all, err := collect(w, world.Size(), 3)
	fmt.Println(all)
	return err
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
