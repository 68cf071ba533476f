// A work queue whose results go to the slot of their task.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

const tasks = 40

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 2+tasks)
	check(err)
	check(w.LockAll())
	done := 0
	for {
		task, err := w.FetchAndOp(1, mpi.Sum, 0, 0)
		check(err)
		if task >= tasks {
			break
		}
		check(w.Put([]int{task * task}, 0, 2+task))
		done++
	}
	check(w.Accumulate([]int{done}, mpi.Sum, 0, 1))
	check(w.UnlockAll())
	check(world.Barrier())
	if world.Rank() == 0 {
		fmt.Println(w.Local())
	}
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
