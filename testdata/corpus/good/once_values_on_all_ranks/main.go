// Lazy collective getters through sync.OnceValues, reached by all ranks.
package main

import (
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type mesh struct {
	cells int
	total func() (int, error)
}

func newMesh(c *mpi.Comm) *mesh {
	m := &mesh{cells: 10 + c.Rank()}
	m.total = sync.OnceValues(func() (int, error) { return mpi.AllreduceValue(c, m.cells, mpi.Sum) })
	return m
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		m := newMesh(c)
		if _, err := m.total(); err != nil {
			return err
		}
		for step := range 3 {
			if c.Rank() == 0 {
				total, _ := m.total()
				fmt.Println(step, total)
			}
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		return nil
	})
}
