// A distributed transpose, packed block by block, inside a generic matrix type.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type matrix[T any] struct {
	comm    *mpi.Comm
	n, rows int
	data    []T
}

func newMatrix[T any](c *mpi.Comm, rows int) *matrix[T] {
	n := rows * c.Size()
	return &matrix[T]{c, n, rows, make([]T, rows*n)}
}

func (m *matrix[T]) transpose() error {
	block := m.rows * m.rows
	out := make([]T, 0, len(m.data))
	for p := range m.comm.Size() {
		for i := range m.rows {
			out = append(out, m.data[i*m.n+p*m.rows:][:m.rows]...)
		}
	}
	in := make([]T, block*m.comm.Size())
	if err := m.comm.Alltoall(out, in); err != nil {
		return err
	}
	for k, v := range in {
		p, i, j := k/block, k%block/m.rows, k%m.rows
		m.data[j*m.n+p*m.rows+i] = v
	}
	return nil
}

var rows = flag.Int("rows", 3, "rows on each rank")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		m := newMatrix[complex128](c, *rows)
		for k := range m.data {
			m.data[k] = complex(float64(c.Rank()*m.rows+k/m.n), float64(k%m.n))
		}
		if err := m.transpose(); err != nil {
			return err
		}
		for k, v := range m.data {
			if real(v) != float64(k%m.n) {
				return fmt.Errorf("element %d is %v", k, v)
			}
		}
		return nil
	})
}
