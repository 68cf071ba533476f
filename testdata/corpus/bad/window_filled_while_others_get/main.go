// Each rank fills its part and reads the next one.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func fill(part []int, seed int) {
	for i := range part {
		part[i] = seed + i // BUG: window
	}
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 5000)
	check(err)
	fill(w.Local(), world.Rank()+1) // BUG: window
	next, copied := (world.Rank()+1)%world.Size(), make([]int, 5000)
	check(w.RLock(next))
	check(w.Get(copied, next, 0)) // BUG: window
	check(w.Unlock(next))
	fmt.Println(copied[17])
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
