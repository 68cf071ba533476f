// Rank 0 reports a sum that the others accumulate.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 1)
	check(err)
	check(w.Fence())
	check(w.Accumulate([]int{world.Rank()}, mpi.Sum, 0, 0))
	check(w.Fence())
	if world.Rank() == 0 { // BUG: collective
		fmt.Println(w.Local()[0])
		check(w.Free()) // BUG: collective
	}
	return nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
