//corpus:unseen

// The interior includes the last row, which is being sent.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/bad/relax_writes_row_being_sent/mesh"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		const nx = 12
		f := mesh.NewField(c, nx, 5)
		defer f.Close()
		for range 1000 {
			f.Begin()          // BUG: inflight
			f.Relax(2, f.Rows) // BUG: inflight
			if err := f.End(); err != nil {
				return err
			}
			f.Relax(1, 1)
			f.Relax(f.Rows, f.Rows)
		}
		return nil
	})
}
