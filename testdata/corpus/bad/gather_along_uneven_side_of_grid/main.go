//corpus:run -n 2 -cells 101

// The columns of a grid of ranks get unequal shares, which Gather can't join.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var cells = flag.Int("cells", 960, "along x")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		columns := 1
		for n := 1; n <= 8; n++ {
			if c.Size()%n == 0 {
				columns = n
			}
		}
		column := c.Rank() % columns
		row, err := c.Split(c.Rank()/columns, column)
		if err != nil {
			return err
		}
		defer row.Free()
		mine := make([]float64, (column+1)**cells/columns-column**cells/columns)
		return row.Gather(mine, make([]float64, *cells), 0) // BUG: argument
	})
}
