// A library returns early on ranks whose share of the data is empty.
package lib

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Total is collective.
func Total(c *mpi.Comm, all []float64) (float64, error) {
	lo, hi := c.Rank()*len(all)/c.Size(), (c.Rank()+1)*len(all)/c.Size()
	mine := all[lo:hi]
	if len(mine) == 0 { // BUG: collective
		return 0, nil // BUG: collective
	}
	return mpi.AllreduceValue(c, mine[0], mpi.Sum) // BUG: collective
}
