// A long loop flushes now and then.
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
	check(w.LockAll())
	big, err := mpi.NewWindow[int](world, 100000)
	check(err)
	check(big.LockAll())
	buf := make([]int, 100)
	for i := range 100000 {
		buf[i%100] = i
		check(big.Put(buf[i%100:i%100+1], (rank+1)%world.Size(), i))
		if i%100 == 99 {
			check(big.FlushAll())
		}
	}
	check(big.UnlockAll())
	check(w.UnlockAll())
	return big.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
