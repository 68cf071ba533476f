// One row is computed and put for each rank in turn.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	const width = 4
	w, err := mpi.NewWindow[float64](world, width*world.Size())
	check(err)
	check(w.LockAll())
	row := make([]float64, width)
	for target := range world.Size() {
		for i := range row {
			row[i] = float64(target + i) // BUG: window
		}
		check(w.Put(row, target, width*world.Rank())) // BUG: window
	}
	check(w.UnlockAll())
	check(world.Barrier())
	fmt.Println(w.Local())
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
