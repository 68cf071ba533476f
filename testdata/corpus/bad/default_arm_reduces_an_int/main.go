// The default arm reduces an untyped constant, which is an int.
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
	switch s := shape.(type) { // BUG: buftype
	case circle:
		return mpi.AllreduceValue(c, math.Pi*s.r*s.r, mpi.Sum) // BUG: buftype
	case square:
		return mpi.AllreduceValue(c, s.side*s.side, mpi.Sum) // BUG: buftype
	default:
		var sum int                             // BUG: buftype
		return 0, c.Allreduce(0, &sum, mpi.Sum) // BUG: buftype
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		_, err := area(c, []any{circle{1}, square{2}, empty{}}[c.Rank()%3]) // BUG: buftype
		return err
	})
}
