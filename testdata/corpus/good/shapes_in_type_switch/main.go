// Each arm of a type switch on a rank's own shape makes the same reduction.
package main

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type (
	circle struct{ r float64 }
	square struct{ side float64 }
	empty  struct{}
)

func area(c *mpi.Comm, shape any) (float64, error) {
	switch s := shape.(type) {
	case circle:
		return mpi.AllreduceValue(c, math.Pi*s.r*s.r, mpi.Sum)
	case square:
		return mpi.AllreduceValue(c, s.side*s.side, mpi.Sum)
	default:
		return mpi.AllreduceValue(c, 0.0, mpi.Sum)
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		_, err := area(c, []any{circle{1}, square{2}, empty{}}[c.Rank()%3])
		return err
	})
}
