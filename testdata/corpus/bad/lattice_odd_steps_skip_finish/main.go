// Odd steps don't finish their exchange.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type side struct {
	peer, column, ghost int
	out, in             []float32
}

type lattice struct {
	comm  *mpi.Comm
	cells [][]float32
	sides [2]side
	reqs  []*mpi.Request
}

func (l *lattice) post() {
	l.reqs = l.reqs[:0]
	for i := range l.sides {
		s := &l.sides[i]
		for y, row := range l.cells { // BUG: request
			s.out[y] = row[s.column] // BUG: request
		}
		l.reqs = append(l.reqs, l.comm.Irecv(s.in, s.peer, 1-i), l.comm.Isend(s.out, s.peer, i)) // BUG: request
	}
}

func (l *lattice) finish() error {
	if err := mpi.WaitAll(l.reqs...); err != nil {
		return err
	}
	for _, s := range l.sides {
		for y, row := range l.cells {
			row[s.ghost] = s.in[y]
		}
	}
	return nil
}

func main() {
	height := 5 + len(os.Args)
	mpi.Main(func(c *mpi.Comm) error {
		l := &lattice{comm: c}
		for range height {
			l.cells = append(l.cells, make([]float32, 8))
		}
		column := func() []float32 { return make([]float32, height) }
		l.sides[0] = side{(c.Rank() + c.Size() - 1) % c.Size(), 1, 0, column(), column()}
		l.sides[1] = side{(c.Rank() + 1) % c.Size(), 6, 7, column(), column()}
		for step := range 10 {
			l.post() // BUG: request
			for _, row := range l.cells {
				row[1], row[6] = row[2]+float32(step), row[5]
			}
			if step%2 == 1 { // BUG: request
				continue // BUG: request
			}
			if err := l.finish(); err != nil { // BUG: request
				return err
			}
		}
		return nil
	})
}
