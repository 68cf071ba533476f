// A pipeline in which a message says that the data is there.
//
//corpus:unseen
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 8)
	check(err)
	rank, data := world.Rank(), make([]int, 8)
	check(w.LockAll())
	if rank > 0 {
		_, err := world.Recv(new(int), rank-1, 0)
		check(err)
		copy(data, w.Local()) // BUG: window
	}
	data[0]++
	if rank+1 < world.Size() {
		check(w.Put(data, rank+1, 0))   // BUG: window
		check(world.Send(0, rank+1, 0)) // BUG: window
	}
	check(w.UnlockAll())
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
