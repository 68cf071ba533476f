// Rank 1 can have the lock only after rank 0.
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
	}
	check(world.Barrier())
	if rank == 0 {
		check(w.Put([]int{7}, 1, 1))
		check(w.Unlock(1))
	} else if rank == 1 {
		check(w.Lock(1))
		check(w.Unlock(1))
		fmt.Println(local[1])
	}
	return nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
