// A histogram that its owner clears after each round.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 10)
	check(err)
	counts := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	for round := range 1000 {
		if world.Rank() == 0 {
			clear(w.Local())
		}
		check(w.Fence())
		check(w.Accumulate(counts, mpi.Sum, 0, 0))
		check(w.Fence())
		if world.Rank() == 0 && round%500 == 0 {
			fmt.Println(w.Local())
		}
	}
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
