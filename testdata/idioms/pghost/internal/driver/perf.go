package driver

import (
	"fmt"
	"io"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"pghost/internal/options"
)

type perf struct {
	Total, Comm, Stencil, Sum float64
	NumSums                   int
}

func since(acc *float64, t0 time.Time) { *acc += time.Since(t0).Seconds() }

// PerfReport gathers the timings, and the root prints them.
func (d *Driver) PerfReport(w io.Writer) error {
	mine := mpi.Loc[float64]{Value: d.perf.Comm, Rank: d.comm.Rank()}
	slowest, err := mpi.AllreduceValue(d.comm, mine, mpi.MaxLoc)
	if err != nil {
		return err
	}
	var all []perf
	if d.comm.Rank() == options.Root {
		all = make([]perf, d.comm.Size())
	}
	if err := d.comm.Gather(d.perf, all, options.Root); err != nil {
		return err
	}
	if d.comm.Rank() != options.Root {
		return nil
	}
	fmt.Fprintf(w, "%v on a %v grid of %v blocks\n", d.p.Method, d.p.NP, d.p.N)
	for pe, p := range all {
		fmt.Fprintf(w, "pe %d: total %.4f comm %.4f stencil %.4f sum %.4f (%d sums)\n", pe, p.Total, p.Comm, p.Stencil, p.Sum, p.NumSums)
	}
	fmt.Fprintf(w, "longest in the exchange: pe %d\n", slowest.Rank)
	return nil
}
