// The root is the first and only one to call the getter.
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
	m.total = sync.OnceValues(func() (int, error) { return mpi.AllreduceValue(c, m.cells, mpi.Sum) }) // BUG: collective
	return m
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		m := newMesh(c)

		for step := range 3 {
			if c.Rank() == 0 { // BUG: collective
				total, _ := m.total() // BUG: collective
				fmt.Println(step, total)
			}
			if err := c.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
