// Package samplesort sorts a sequence that is spread over the ranks of a communicator.
// It shows a library on a generic scope, whose traffic can never meet its caller's.
//
//	go test ./examples/samplesort
package samplesort

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

//mpi:scope sorter
type sorting[T any] struct {
	// Samples are evenly spaced items of one rank.
	Samples []T `mpi:"allgather"`
	// Buckets hold the items between two splitters.
	Buckets []T `mpi:"alltoall"`
	// Offset counts the items of the lower ranks.
	Offset int `mpi:"exscan,op=sum"`
}

// Sort returns this rank's part of the sorted sequence, and the position in it at which that
// part starts. It is collective, and reorders items. T is any type that can travel.
func Sort[T any](c *mpi.Comm, items []T, compare func(a, b T) int) (part []T, offset int, err error) {
	s, err := newSorter[T](c)
	if err != nil {
		return nil, 0, err
	}
	defer s.Free()

	slices.SortFunc(items, compare)
	samples, err := s.AllgatherSamples(spaced(items, s.Size()))
	if err != nil {
		return nil, 0, err
	}
	// All ranks have the same samples, and so choose the same splitters.
	splitters := spaced(merge(samples, compare), s.Size()-1)

	buckets := make([][]T, s.Size())
	for rank, splitter := range splitters {
		n, _ := slices.BinarySearchFunc(items, splitter, compare)
		buckets[rank], items = items[:n], items[n:]
	}
	buckets[s.Size()-1] = items
	if buckets, err = s.AlltoallBuckets(buckets); err != nil {
		return nil, 0, err
	}
	part = merge(buckets, compare)
	offset, err = s.ExscanOffset(len(part))
	return part, offset, err
}

// spaced returns n items that cut a sorted slice into equal parts, or none if it is empty.
func spaced[T any](sorted []T, n int) []T {
	if len(sorted) == 0 {
		return nil
	}
	picks := make([]T, n)
	for i := range picks {
		picks[i] = sorted[(i+1)*len(sorted)/(n+1)]
	}
	return picks
}

func merge[T any](runs [][]T, compare func(a, b T) int) []T {
	all := slices.Concat(runs...)
	slices.SortFunc(all, compare)
	return all
}
