// Begin and End of a halo exchange, called from a stepper in another package.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/good/persistent_halo_object/mesh"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		const nx = 12
		f := mesh.NewField(c, nx, 5)
		defer f.Close()
		for range 1000 {
			f.Begin()
			f.Relax(2, f.Rows-1)
			if err := f.End(); err != nil {
				return err
			}
			f.Relax(1, 1)
			f.Relax(f.Rows, f.Rows)
		}
		return nil
	})
}
