package coll_test

import (
	"errors"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// On shared memory a short call is left to its Wait, but must go on whatever its rank does instead.
func TestDeferredCallsProgress(t *testing.T) {
	finished := make(chan struct{})
	job{hosts: make([]int, 4), transports: "shm,tcp", algorithms: "barrier.doubling"}.test(t, func(c *mpi.Comm) error {
		other, err := c.Dup()
		for round := range 6 {
			var sum, otherSum int
			r, second := c.Iallreduce(round, &sum, mpi.Sum), other.Iallreduce(1, &otherSum, mpi.Sum)
			switch c.Rank() {
			case 0:
				err = errors.Join(err, wait(r), c.Send(1, 1, 0))
				finished <- struct{}{}
			case 1:
				err = errors.Join(err, errOf(c.Recv(new(int), 0, 0)))
			case 2:
				<-finished
			case 3:
				err = errors.Join(err, wait(second))
			}
			if round%2 == 0 {
				err = errors.Join(err, c.Barrier())
			}
			err = errors.Join(err, mpi.WaitAll(r, second), same(sum, 4*round), same(otherSum, 4))
		}
		if c.Rank() == 3 {
			return errors.Join(err, expect(wait(c.Ibarrier()), mpi.ErrMismatch))
		}
		return errors.Join(err, expect(wait(c.Iallreduce(1, new(int), mpi.Sum)), mpi.ErrMismatch, "rank 3: Ibarrier"))
	})
}
