package main

import (
	"fmt"
	"slices"
)

// A vec is a position, size or direction in three dimensions.
type vec [3]int

// A grid is one rank's view of how the cells are shared out.
type grid struct {
	n     int // cells along each axis
	ranks vec // ranks along each axis
	at    vec // this rank's position among them
	first vec // its first cell
	size  vec // its number of cells
}

func newGrid(n, rank, size int) (grid, error) {
	g := grid{n: n, ranks: factorize(size)}
	if most := slices.Max(g.ranks[:]); n < most {
		return g, fmt.Errorf("%d ranks need -n %d or more", size, most)
	}
	g.at = vec{rank / (g.ranks[1] * g.ranks[2]), rank / g.ranks[2] % g.ranks[1], rank % g.ranks[2]}
	for axis, ranks := range g.ranks {
		g.first[axis] = g.at[axis] * n / ranks
		g.size[axis] = (g.at[axis]+1)*n/ranks - g.first[axis]
	}
	return g, nil
}

// factorize deals the prime factors of size out to the axes in turn.
func factorize(size int) vec {
	ranks := vec{1, 1, 1}
	for axis, factor := 0, 2; size > 1; {
		if size%factor != 0 {
			factor++
			continue
		}
		ranks[axis%3] *= factor
		size /= factor
		axis++
	}
	return ranks
}

// neighbour returns the rank on side dir.
func (g grid) neighbour(dir vec) int {
	rank := 0
	for axis, ranks := range g.ranks {
		rank = rank*ranks + (g.at[axis]+dir[axis]+ranks)%ranks
	}
	return rank
}

// A box is some of the local cells. The rank's own start at 1, inside one layer of ghost cells.
type box struct{ start, size vec }

// layer returns the cells on side dir: the rank's outermost at depth 0, the ghosts at depth 1.
func (g grid) layer(dir vec, depth int) box {
	var b box
	for axis, size := range g.size {
		switch dir[axis] {
		case -1:
			b.start[axis], b.size[axis] = 1-depth, 1
		case 0:
			b.start[axis], b.size[axis] = 1, size
		case 1:
			b.start[axis], b.size[axis] = size+depth, 1
		}
	}
	return b
}
