// A view into freed memory is read.
//
//corpus:unseen
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	grid := mpi.Alloc[float64](100)
	interior := grid[1:99]
	if err := world.Bcast(grid, 0); err != nil {
		return err
	}
	mpi.Free(grid)           // BUG: lifecycle
	fmt.Println(interior[0]) // BUG: lifecycle
	return nil
}
