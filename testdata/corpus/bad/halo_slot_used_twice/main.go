// Two requests are stored in the same slot.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/bad/halo_slot_used_twice/mesh"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		const nx = 12
		f := mesh.NewField(c, nx, 5)
		defer f.Close()
		for range 1000 {
			f.Begin() // BUG: request
			f.Relax(2, f.Rows-1)
			if err := f.End(); err != nil { // BUG: request
				return err
			}
			f.Relax(1, 1)
			f.Relax(f.Rows, f.Rows)
		}
		return nil
	})
}
