// Package level is one grid of the hierarchy.
package level

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Level is my part of a periodic grid of N cubed points, with one layer of ghosts.
// Coarse point i lies on fine point 2i and belongs to the same process.
type Level struct {
	N     int
	Lo, M [3]int // first point and extent
	Dead  bool
	nbr   [3][2]int
	comm  *mpi.Comm
}

// Dims factors np into three.
func Dims(np int) [3]int {
	d := [3]int{1, 1, 1}
	for f := 2; np > 1; {
		if np%f != 0 {
			f++
			continue
		}
		d[slices.Index(d[:], slices.Min(d[:]))] *= f
		np /= f
	}
	return d
}

// New makes level k of a hierarchy whose finest level is top.
func New(comm *mpi.Comm, k, top int) *Level {
	l := &Level{N: 1 << k, comm: comm}
	dims := Dims(comm.Size())
	stride := 1
	for a, np := range dims {
		me := comm.Rank() / stride % np
		first := func(p int) int {
			step := 1 << (top - k)
			return (p<<top/np + step - 1) / step
		}
		l.Lo[a], l.M[a] = first(me), first(me+1)-first(me)
		l.Dead = l.Dead || l.M[a] == 0
		for side, dir := range [2]int{-1, 1} {
			p := (me + dir + np) % np
			for first(p) == first(p+1) {
				p = (p + dir + np) % np
			}
			l.nbr[a][side] = comm.Rank() + (p-me)*stride
		}
		stride *= np
	}
	return l
}

// Field allocates values for the level.
func (l *Level) Field() []float64 { return make([]float64, (l.M[0]+2)*(l.M[1]+2)*(l.M[2]+2)) }

// At is the index of a point in global numbers; ghosts are not wrapped.
func (l *Level) At(x, y, z int) int {
	return ((x-l.Lo[0]+1)*(l.M[1]+2)+y-l.Lo[1]+1)*(l.M[2]+2) + z - l.Lo[2] + 1
}

// Each visits my points.
func (l *Level) Each(f func(x, y, z int)) {
	for x := range l.M[0] {
		for y := range l.M[1] {
			for z := range l.M[2] {
				f(x+l.Lo[0], y+l.Lo[1], z+l.Lo[2])
			}
		}
	}
}
