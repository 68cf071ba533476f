// Package blocks sends around the ring before it receives.
package blocks

import (
	"fmt"
	"iter"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Set has the same number of blocks on every rank. Their sizes may differ.
type Set[T any] struct {
	Comm    *mpi.Comm
	Blocks  [][]T
	Rank    int // Comm.Rank(), for convenience
	Verbose bool
}

// Sizes yields each block's global size. It is collective.
func (s *Set[T]) Sizes() iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for _, b := range s.Blocks {
			n, err := mpi.AllreduceValue(s.Comm, len(b), mpi.Sum)
			if s.Verbose && s.Comm.Rank() == 0 {
				fmt.Println(n)
			}
			if !yield(n, err) {
				return
			}
		}
	}
}

// Largest is collective.
func (s *Set[T]) Largest() (largest int, err error) {
	for n, err := range s.Sizes() {
		if err != nil {
			return 0, err
		}
		largest = max(largest, n)
	}
	return largest, nil
}

// Collect gives the root all of block i. It is collective.
func (s *Set[T]) Collect(i, root int) (all []T, err error) {
	if i < 0 || i >= len(s.Blocks) {
		return nil, fmt.Errorf("no block %d", i)
	}
	if s.Comm.Rank() != root {
		return nil, s.Comm.Gatherv(s.Blocks[i], nil, nil, root)
	}
	err = s.Comm.Gatherv(s.Blocks[i], &all, nil, root)
	return all, err
}

// Rotate passes every block to the next rank.
func (s *Set[T]) Rotate() error {
	rank, size := s.Comm.Rank(), s.Comm.Size()
	for i, b := range s.Blocks {
		var arrived []T
		if err := s.Comm.Send(b, (rank+1)%size, i); err != nil { // BUG: deadlock
			return err
		}
		if _, err := s.Comm.Recv(&arrived, (rank+size-1)%size, i); err != nil { // BUG: deadlock
			return err
		}
		s.Blocks[i] = arrived
	}
	return nil
}
