// Package dist is a library with no main. Its callers must pass the same options on all ranks.
package dist

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Options control Solve.
type Options struct {
	MaxIterations int
	Tolerance     float64
	Root          int
	Progress      func(iteration int, residual float64)
}

// Solve iterates until the largest residual is small.
func Solve(c *mpi.Comm, x []float64, opts Options, sweep func([]float64) float64) error {
	if err := c.Bcast(x, opts.Root); err != nil {
		return err
	}
	for i := range opts.MaxIterations {
		residual, err := mpi.AllreduceValue(c, sweep(x), mpi.Max)
		if err != nil {
			return err
		}
		if opts.Progress != nil && c.Rank() == opts.Root {
			opts.Progress(i, residual)
		}
		if residual < opts.Tolerance {
			return nil
		}
	}
	return errors.New("no convergence")
}
