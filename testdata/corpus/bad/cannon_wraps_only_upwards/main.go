// Negative coordinates are not wrapped.
package main

import (
	"errors"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	q := int(math.Sqrt(float64(world.Size())))
	color := mpi.Undefined
	if world.Rank() < q*q {
		color = 1
	}
	grid, err := world.Split(color, world.Rank())
	if err != nil {
		return err
	}
	trace := 0.0
	if grid != nil {
		defer grid.Free()
		if trace, err = multiply(grid, q); err != nil { // BUG: argument
			return err
		}
	}
	return world.Allreduce(&trace, &trace, mpi.Sum)
}

func multiply(grid *mpi.Comm, q int) (float64, error) {
	row, col := grid.Rank()/q, grid.Rank()%q
	at := func(i, j int) int { return i%q*q + j%q } // BUG: argument
	shift := func(block *[4]float64, di, dj int) error {
		_, err := grid.Sendrecv(*block, at(row-di, col-dj), 0, block, at(row+di, col+dj), 0) // BUG: argument
		return err
	}
	a, b := [4]float64{1, 0, 0, 1}, [4]float64{1, 2, 3, 4}
	if err := errors.Join(shift(&a, 0, row), shift(&b, col, 0)); err != nil { // BUG: argument
		return 0, err
	}
	sum := 0.0
	for range q {
		sum += a[0]*b[0] + a[1]*b[2]
		if err := errors.Join(shift(&a, 0, 1), shift(&b, 1, 0)); err != nil { // BUG: argument
			return 0, err
		}
	}
	return sum, nil
}
