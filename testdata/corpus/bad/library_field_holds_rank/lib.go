// A struct with exported fields and no constructor has a getter that reduces, called on the root.
package lib

import (
	"fmt"
	"io"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Grid struct {
	Comm    *mpi.Comm
	Cells   []float64
	Verbose bool
}

func (g *Grid) total() int { n, _ := mpi.AllreduceValue(g.Comm, len(g.Cells), mpi.Sum); return n } // BUG: collective
func (g *Grid) Describe(w io.Writer) {
	if g.Verbose && g.Comm.Rank() == 0 { // BUG: collective
		fmt.Fprintln(w, g.total()) // BUG: collective
	}
}
