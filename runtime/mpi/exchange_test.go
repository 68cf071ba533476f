//go:build linux && !race

package mpi_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// The race detector makes pools drop what they hold, and sockets allocate.
func TestExchangeDoesNotAllocate(t *testing.T) {
	const tries, steps = 10, 40
	onTwoRanks(t, func(c *mpi.Comm, peer int) error {
		grid := make([]float64, 100*100)
		column := func(i int) *mpi.View[float64] { return mpi.Strided(grid[i:], 100, 1, 100) }
		x, err := mpi.NewExchange(c, mpi.SendTo(column(1), peer, 0), mpi.RecvFrom(column(99), peer, 0),
			mpi.SendTo(column(98), c.Rank(), 0), mpi.RecvFrom(column(0), c.Rank(), 0))
		round := func() {
			for range steps {
				_, waitErr := x.Start().Wait()
				err = errors.Join(err, waitErr, x.Run())
			}
		}
		// The count is the whole process's, and the watchdog allocates now and then.
		least := math.Inf(1)
		for range tries {
			if c.Rank() == 0 {
				least = min(least, testing.AllocsPerRun(1, round))
			} else {
				round()
				round()
			}
		}
		if c.Rank() == 0 && least > 0 {
			return fmt.Errorf("%d runs make %v allocations", 2*steps, least)
		}
		return errors.Join(err, x.Free())
	})
}
