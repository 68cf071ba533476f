package coll_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Ranks come at odd times, so the shortcut finishes some calls and leaves others at any step.
func TestShortcutAgreesWithRequests(t *testing.T) {
	for size := 1; size <= 5; size++ {
		job{hosts: make([]int, size), transports: "shm,tcp"}.test(t, func(c *mpi.Comm) (err error) {
			shared, own := rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewPCG(3, uint64(c.Rank())))
			for round := 0; round < 100 && err == nil; round++ {
				n, op := shared.IntN(4), []mpi.Op{mpi.Sum, mpi.Max, mpi.Prod}[shared.IntN(3)]
				mine, got, want := make([]float64, n), make([]float64, n), make([]float64, n)
				for i := range mine {
					mine[i] = own.Float64()
				}
				err = wait(c.Iallreduce(mine, want, op))
				if own.IntN(2) == 0 {
					runtime.Gosched()
				}
				if own.IntN(2) == 0 {
					got = mine
				}
				err = errors.Join(err, c.Allreduce(mine, got, op), same(got, want), c.Barrier())
				if size == 1 || round%10 != 0 {
					continue
				}
				result := -1.0
				if c.Rank() == round/10%size {
					err = errors.Join(err, expect(c.Barrier(), mpi.ErrMismatch))
				} else {
					err = errors.Join(err, expect(c.Allreduce(1.0, &result, op), mpi.ErrMismatch), same(result, -1))
				}
			}
			return err
		})
	}
}

func TestShortcutLeavesFaultsToTheOrdinaryWay(t *testing.T) {
	job{hosts: []int{0}, transports: "shm,tcp"}.test(t, func(c *mpi.Comm) (err error) {
		x := make([]float64, 4)
		for range 2 { // the shortcut takes only types that have been seen
			r := c.Irecv(x[3:], 0, 0)
			err = errors.Join(err, expect(c.Allreduce(x[:1], x[3:], mpi.Sum), mpi.ErrBuffer, "in flight"),
				c.Send(1.0, 0, 0), wait(r),
				expect(c.Allreduce(x[:2], x[1:3], mpi.Sum), mpi.ErrBuffer, "overlap"),
				expect(c.Allreduce(x[:1], x[1:3], mpi.Sum), mpi.ErrMismatch),
				expect(c.Allreduce(x[:1], new(int64), mpi.Sum), mpi.ErrType),
				expect(c.Allreduce(x, x, mpi.BitAnd), mpi.ErrArgument),
				expect(c.Allreduce(x, x, mpi.MinLoc), mpi.ErrArgument),
				expect(c.Allreduce(struct{ v float64 }{}, x[:1], mpi.Sum), mpi.ErrArgument),
				expect(c.Allreduce("a", make([]byte, 1), mpi.Sum), mpi.ErrArgument))
		}
		return err
	})
}
