// A transpose, element by element.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

type matrix struct {
	w             *mpi.Window[float64]
	rows, columns int
}

func (m matrix) set(owner, row, column int, v []float64) {
	check(m.w.Put(v, owner, row*m.columns+column))
}

func run(world *mpi.Comm) error {
	m := matrix{rows: 3, columns: world.Size()}
	var err error
	m.w, err = mpi.NewWindow[float64](world, m.rows*m.columns)
	check(err)
	mine := []float64{1, 2, 3}
	check(m.w.Fence())
	for owner := range world.Size() {
		for row := range m.rows {
			m.set(owner, row, world.Rank(), mine[row:row+1])
		}
	}
	check(m.w.Fence())
	return m.w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
