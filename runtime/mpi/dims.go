package mpi

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/internal/grid"
)

// Dims returns the dimensions of a grid of size ranks for [Comm.Cart]. It keeps those that are
// given, and replaces the zeros by numbers that lie as close together as can be, largest first:
// Dims(12, 0, 0) is [4 3], and Dims(12, 0, 2, 0) is [3 2 2].
func Dims(size int, dims ...int) ([]int, error) {
	if size < 1 || size > math.MaxInt32 {
		return nil, fmt.Errorf("%w: Dims: a grid cannot have %d ranks", ErrArgument, size)
	}
	filled, ok := grid.Fill(size, dims)
	if !ok {
		return nil, fmt.Errorf("%w: Dims: no grid of %v has %d ranks", ErrArgument, dims, size)
	}
	return filled, nil
}
