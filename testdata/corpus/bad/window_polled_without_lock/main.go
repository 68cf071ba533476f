// Rank 1 polls a flag in its own part.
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
	rank := world.Rank()
	w, err := mpi.NewWindow[int](world, 8)
	if err != nil {
		return err
	}
	defer w.Free()
	local := w.Local()
	if rank == 0 {
		check(w.Lock(1))
		check(w.Put([]int{7}, 1, 1)) // BUG: window
		check(w.Put([]int{1}, 1, 0)) // BUG: window
		check(w.Unlock(1))
	} else if rank == 1 {
		for ready := false; !ready; {
			ready = local[0] == 1 // BUG: window
		}
		fmt.Println(local[1]) // BUG: window
	}
	return nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
