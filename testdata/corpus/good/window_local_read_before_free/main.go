// A window's memory is printed.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 3 {
		return nil
	}
	w, err := mpi.NewWindow[int](world, 8)
	if err != nil {
		return err
	}
	defer w.Free()
	local := w.Local()
	fmt.Println(local[0])
	check(w.Free())
	return nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
