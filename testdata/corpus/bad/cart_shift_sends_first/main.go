// Around the periodic dimension every rank sends before it receives.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	dims, err := mpi.Dims(world.Size(), 0, 0)
	if err != nil {
		return err
	}
	grid, err := world.Cart(dims, []bool{true, false})
	if err != nil {
		return err
	}
	defer grid.Free()
	edge, ghost := make([]float32, 5), make([]float32, 5)
	for dim := range dims {
		for _, by := range []int{-1, 1} {
			from, to, err := grid.Shift(dim, by)
			if err != nil {
				return err
			}
			if err := grid.Send(edge, to, dim); err != nil { // BUG: deadlock
				return err
			}
			if _, err := grid.Recv(ghost, from, dim); err != nil { // BUG: deadlock
				return err
			}
		}
	}
	row, err := grid.Sub(false, true)
	if err != nil {
		return err
	}
	defer row.Free()
	if grid.Coords()[0] == 0 {
		n, err := mpi.AllreduceValue(row.Comm, 1, mpi.Sum)
		if err != nil {
			return err
		}
		fmt.Println("the first row has", n, "ranks")
	}
	return grid.Barrier()
}
