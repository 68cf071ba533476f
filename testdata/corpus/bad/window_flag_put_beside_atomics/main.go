// A lock made of atomics guards a plain update.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

const guard, total = 0, 1

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 2)
	check(err)
	check(w.LockAll())
	for {
		old, err := w.CompareAndSwap(0, 1, 0, guard) // BUG: window
		check(err)
		if old == 0 {
			break
		}
	}
	sum := []int{0}
	check(w.Get(sum, 0, total))
	check(w.Flush(0))
	sum[0] += world.Rank()
	check(w.Put(sum, 0, total))
	check(w.Flush(0))
	check(w.Put([]int{0}, 0, guard)) // BUG: window
	check(w.UnlockAll())
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
