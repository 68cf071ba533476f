// One window's lock guards another's elements.
package main

import (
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
	m, err := mpi.NewWindow[int](world, 1)
	check(err)
	check(w.LockAll())
	check(m.Lock(0))
	check(w.Put([]int{rank}, 1, 1))
	check(w.Flush(1))
	check(m.Unlock(0))
	check(w.UnlockAll())
	return m.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
