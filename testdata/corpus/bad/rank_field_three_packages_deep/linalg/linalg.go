// Package linalg has distributed vector operations.
package linalg

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Norm returns the Euclidean norm of the ranks' values.
func Norm(c *mpi.Comm, x float64) (float64, error) {
	sum, err := mpi.AllreduceValue(c, x*x, mpi.Sum) // BUG: collective
	return math.Sqrt(sum), err
}
