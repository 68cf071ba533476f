// A window's memory is printed.
//
//corpus:unseen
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
	check(w.Free())       // BUG: window
	fmt.Println(local[0]) // BUG: window
	return nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
