// The root broadcasts each row of a table that it alone fills, and the others know how many there are.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const rows = 900
	row := make([]float64, 8)
	if world.Rank() != 0 {
		for range rows {
			if err := world.Bcast(row, 0); err != nil {
				return err
			}
		}
		return nil
	}
	var table [][]float64
	for range rows {
		table = append(table, []float64{rand.Float64(), 2, 3, 4, 5, 6, 7, 8})
	}
	for _, r := range table {
		if err := world.Bcast(r, 0); err != nil {
			return err
		}
	}
	return nil
}
