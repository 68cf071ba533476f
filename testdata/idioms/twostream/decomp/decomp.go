// Package decomp divides a periodic line of cells among ranks.
package decomp

import (
	"fmt"
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagRight = 20
	tagLeft  = 21
)

// Line gives every rank at least one cell.
type Line struct {
	Comm  *mpi.Comm
	walls []int
}

func New(c *mpi.Comm, cells int) (*Line, error) {
	if cells < c.Size() {
		return nil, fmt.Errorf("%d cells are too few for %d ranks", cells, c.Size())
	}
	l := &Line{Comm: c}
	for r := range c.Size() + 1 {
		l.walls = append(l.walls, r*cells/c.Size())
	}
	return l, nil
}

func (l *Line) Lo() int            { return l.walls[l.Comm.Rank()] }
func (l *Line) Len() int           { return l.walls[l.Comm.Rank()+1] - l.Lo() }
func (l *Line) Owner(cell int) int { return sort.SearchInts(l.walls, cell+1) - 1 }

// Shift sends to the neighbour in direction dir (1 or -1), and receives from the other.
func (l *Line) Shift(dir int, send, recv any) error {
	me, n := l.Comm.Rank(), l.Comm.Size()
	tag := tagRight
	if dir < 0 {
		tag = tagLeft
	}
	_, err := l.Comm.Sendrecv(send, (me+dir+n)%n, tag, recv, (me-dir+n)%n, tag)
	return err
}

// Recut moves the walls so as to even out the cost of the cells. Collective.
func (l *Line) Recut(cost []int) error {
	p := l.Comm.Size()
	counts := make([]int, p)
	for r := range counts {
		counts[r] = l.walls[r+1] - l.walls[r]
	}
	all := make([]int, l.walls[p])
	if err := l.Comm.Allgatherv(cost, all, counts); err != nil {
		return err
	}
	for i := 1; i < len(all); i++ {
		all[i] += all[i-1]
	}
	for r := 1; r < p; r++ {
		w := sort.SearchInts(all, all[len(all)-1]*r/p) + 1
		l.walls[r] = min(max(w, l.walls[r-1]+1), len(all)-(p-r))
	}
	return nil
}
