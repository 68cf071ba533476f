//corpus:run -n 3

// Ranks outside the square use their nil communicator.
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
	grid, err := world.Split(color, world.Rank()) // BUG: lifecycle
	if err != nil {
		return err
	}
	trace := 0.0
	if q > 0 { // BUG: lifecycle
		defer grid.Free()
		if trace, err = multiply(grid, q); err != nil { // BUG: lifecycle
			return err
		}
	}
	return world.Allreduce(&trace, &trace, mpi.Sum)
}

func multiply(grid *mpi.Comm, q int) (float64, error) {
	row, col := grid.Rank()/q, grid.Rank()%q // BUG: lifecycle
	at := func(i, j int) int { return (i%q+q)%q*q + (j%q+q)%q }
	shift := func(block *[4]float64, di, dj int) error {
		_, err := grid.Sendrecv(*block, at(row-di, col-dj), 0, block, at(row+di, col+dj), 0)
		return err
	}
	a, b := [4]float64{1, 0, 0, 1}, [4]float64{1, 2, 3, 4}
	if err := errors.Join(shift(&a, 0, row), shift(&b, col, 0)); err != nil {
		return 0, err
	}
	sum := 0.0
	for range q {
		sum += a[0]*b[0] + a[1]*b[2]
		if err := errors.Join(shift(&a, 0, 1), shift(&b, 1, 0)); err != nil {
			return 0, err
		}
	}
	return sum, nil
}
