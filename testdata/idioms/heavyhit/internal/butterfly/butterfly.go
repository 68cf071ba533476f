// Package butterfly reduces lists of varying length over any number of ranks.
package butterfly

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagFold = iota + 20
	tagSwap
	tagUnfold
)

// A shape maps ranks onto the corners of a hypercube. Of the first 2*extra
// ranks, only the odd ones are corners.
type shape struct{ corners, extra int }

func shapeOf(size int) shape {
	corners := 1
	for 2*corners <= size {
		corners *= 2
	}
	return shape{corners, size - corners}
}

func (s shape) corner(rank int) int {
	if rank < 2*s.extra {
		return rank / 2
	}
	return rank - s.extra
}

func (s shape) rank(corner int) int {
	if corner < s.extra {
		return 2*corner + 1
	}
	return corner + s.extra
}

// Allmerge returns the merge of all ranks' lists on every rank. merge must commute.
func Allmerge[T any](c *mpi.Comm, list []T, merge func(a, b []T) []T) ([]T, error) {
	me, s := c.Rank(), shapeOf(c.Size())
	paired := me < 2*s.extra
	var other []T
	if paired && me%2 == 0 {
		if err := c.Send(list, me+1, tagFold); err != nil {
			return nil, err
		}
		_, err := c.Recv(&other, me+1, tagUnfold)
		return other, err
	}
	if paired {
		if _, err := c.Recv(&other, me-1, tagFold); err != nil {
			return nil, err
		}
		list = merge(other, list)
	}
	for mask := 1; mask < s.corners; mask <<= 1 {
		peer := s.rank(s.corner(me) ^ mask)
		if _, err := c.Sendrecv(list, peer, tagSwap, &other, peer, tagSwap); err != nil {
			return nil, err
		}
		list = merge(list, other)
	}
	if paired {
		if err := c.Send(list, me-1, tagUnfold); err != nil {
			return nil, err
		}
	}
	return list, nil
}
