// Two halves of a window take turns, with one fence for each step.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	const half = 4
	w, err := mpi.NewWindow[int](world, 2*half)
	check(err)
	next, total := (world.Rank()+1)%world.Size(), 0
	check(w.Fence())
	for step := range 50 {
		reading, writing := step%2*half, (step+1)%2*half
		check(w.Put([]int{step, 1, 2, 3}, next, writing))
		for _, v := range w.Local()[reading : reading+half] {
			total += v
		}
		check(w.Fence())
	}
	fmt.Println(total)
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
