// A search of every rank that may end early.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func find(w *mpi.Window[int], size, wanted int) int {
	got := []int{0}
	for target := range size {
		check(w.RLock(target)) // BUG: window
		check(w.Get(got, target, 0))
		check(w.Flush(target))
		if got[0] == wanted {
			return target // BUG: window
		}
		check(w.Unlock(target))
	}
	return -1
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 1)
	check(err)
	w.Local()[0] = 10 * world.Rank()
	check(world.Barrier())
	fmt.Println(find(w, world.Size(), 10))
	return w.Free() // BUG: window
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
