//go:build !race

package coll_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// The race detector makes pools drop what they hold.
func TestBlockingCallsDoNotAllocate(t *testing.T) {
	const runs = 50
	ranks(3).test(t, func(c *mpi.Comm) (err error) {
		in, out := make([]float64, 3<<13), make([]float64, 3<<13)
		round := func() {
			x := 1.0
			sum, valueErr := mpi.AllreduceValue(c, x, mpi.Sum)
			err = errors.Join(err, valueErr, c.Barrier(), c.BarrierTag("step"), c.Agree(nil),
				c.Allreduce(x, &sum, mpi.Sum), c.Bcast(&x, 1))
			for _, n := range []int{1, 500, 1 << 13} {
				counts := []int{n, n, n}
				err = errors.Join(err, c.Bcast(out[:n], 1), c.Scan(in[:n], out[:n], mpi.Sum),
					c.Reduce(in[:n], out[:n], mpi.Max, 2), c.Allreduce(in[:n], out[:n], mpi.Sum),
					c.ReduceScatter(in[:3*n], out[:n], mpi.Sum), c.Alltoall(in[:3*n], out[:3*n]),
					c.Gather(in[:n], out[:3*n], 0), c.Scatter(in[:3*n], out[:n], 0),
					c.Allgatherv(in[:n], out[:3*n], counts), c.Alltoallv(in[:3*n], counts, out[:3*n], counts))
			}
		}
		if c.Rank() != 0 {
			for range runs + 1 {
				round()
			}
			return err
		}
		// The count is the whole process's. Rounding down passes over pools that are filling.
		if n := testing.AllocsPerRun(runs, round); n >= 1 {
			return fmt.Errorf("a round makes %v allocations", n)
		}
		return err
	})
}
