package mpi

import "github.com/mpivet/mpivet/runtime/internal/buffer"

// A View selects elements of a slice of flat values, and is a buffer wherever a []T is one.
// It travels as its elements in order, so it matches a plain slice. Only those elements are
// in flight: a face may be received while the interior of the same array is computed.
//
// A view never changes, and is best made once and used many times. One that reaches outside its
// slice, or that would receive twice into an element, is [ErrBuffer] from the call that uses it.
type View[T any] struct{ view buffer.View[T] }

// Strided returns a view of count runs of length elements. The first starts at
// data[0], and each starts stride elements after the one before.
func Strided[T any](data []T, count, length, stride int) *View[T] {
	return &View[T]{buffer.Strided(data, count, length, stride)}
}

// Block returns a view of part of data, which is a row-major array of the given shape.
// In dimension d the part has size[d] elements, from start[d] on.
func Block[T any](data []T, shape, start, size []int) *View[T] {
	return &View[T]{buffer.Block(data, shape, start, size)}
}

// Indexed returns a view of data[indexes[0]], data[indexes[1]] and so on. It does not keep indexes.
func Indexed[T any](data []T, indexes []int) *View[T] {
	return &View[T]{buffer.Indexed(data, indexes)}
}
