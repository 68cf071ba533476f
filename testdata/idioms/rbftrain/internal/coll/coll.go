// Package coll has typed shorthands for collectives.
package coll

import "github.com/mpivet/mpivet/runtime/mpi"

type Number interface {
	~int | ~int32 | ~int64 | ~float32 | ~float64
}

// Sum replaces xs by the sum over all ranks.
func Sum[T Number](c *mpi.Comm, xs []T) error {
	return c.Allreduce(mpi.InPlace, xs, mpi.Sum)
}

// Any reports whether b holds on some rank.
func Any(c *mpi.Comm, b bool) (bool, error) {
	return mpi.AllreduceValue(c, b, mpi.Or)
}

// Each returns every rank's v.
func Each[T any](c *mpi.Comm, v T) ([]T, error) {
	all := make([]T, c.Size())
	return all, c.Allgather(v, all)
}

// OnRoot runs f on rank 0, and gives its error to all ranks.
func OnRoot(c *mpi.Comm, f func() error) error {
	var err error
	if c.Rank() == 0 {
		err = f()
	}
	return c.Agree(err)
}

// Span returns part i of n things cut into nearly equal parts.
func Span(n, parts, i int) (lo, hi int) { return n * i / parts, n * (i + 1) / parts }
