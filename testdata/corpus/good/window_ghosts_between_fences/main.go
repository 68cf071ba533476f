// A stencil whose ghost cells are put by the neighbours.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

const cells = 64

type line struct {
	w           *mpi.Window[float64]
	u           []float64
	left, right int
}

func (l *line) share() {
	check(l.w.Fence())
	check(l.w.Put(l.u[1:2], l.left, cells+1))
	check(l.w.Put(l.u[cells:cells+1], l.right, 0))
	check(l.w.Fence())
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[float64](world, cells+2)
	check(err)
	rank, size := world.Rank(), world.Size()
	l := &line{w, w.Local(), (rank + size - 1) % size, (rank + 1) % size}
	next := make([]float64, cells+2)
	for i := range l.u {
		l.u[i] = float64(rank*cells + i)
	}
	for range 100 {
		l.share()
		for i := 1; i <= cells; i++ {
			next[i] = (l.u[i-1] + l.u[i+1]) / 2
		}
		copy(l.u[1:cells+1], next[1:])
	}
	check(w.Fence())
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
