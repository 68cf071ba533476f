// A rank that gets nothing from Scatterv leaves.
package main

import (
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := 1
	if len(os.Args) > 1 {
		n, _ = strconv.Atoi(os.Args[1])
	}
	var all, mine []float64
	var counts []int
	if world.Rank() == 0 {
		all = make([]float64, n)
		for r := range world.Size() {
			counts = append(counts, (n+r)/world.Size())
		}
	}
	if err := world.Scatterv(all, counts, &mine, 0); err != nil {
		return err
	}
	if len(mine) == 0 { // BUG: collective
		return nil // BUG: collective
	}
	return world.Barrier() // BUG: collective
}
