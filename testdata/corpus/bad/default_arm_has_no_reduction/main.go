// The default arm returns zero at once.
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
	switch s := shape.(type) { // BUG: collective
	case circle:
		return mpi.AllreduceValue(c, math.Pi*s.r*s.r, mpi.Sum) // BUG: collective
	case square:
		return mpi.AllreduceValue(c, s.side*s.side, mpi.Sum) // BUG: collective
	default: // BUG: collective
		return 0, nil // BUG: collective
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		_, err := area(c, []any{circle{1}, square{2}, empty{}}[c.Rank()%3]) // BUG: collective
		return err
	})
}
