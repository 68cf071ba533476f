package coll_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// long is enough broadcasts for the root to run ahead.
const long = 20

func broadcasts(c *mpi.Comm, n, root int) (err error) {
	for i := range n {
		x := i * (c.Rank() - root + 1)
		err = errors.Join(err, c.Bcast(&x, root), same(x, i)) // @loop
	}
	return err
}

func TestStreaksBetweenOtherCollectives(t *testing.T) {
	for _, j := range []job{ranks(2), {hosts: make([]int, 5), transports: "shm,tcp"}, {hosts: []int{0, 1, 0, 1}}} {
		j.test(t, func(c *mpi.Comm) (err error) {
			random := rand.New(rand.NewPCG(1, 2))
			err = broadcasts(c, 3000, 1) // more than a ring holds
			for range 40 {
				root := random.IntN(2)
				err = errors.Join(err, broadcasts(c, random.IntN(2*long), root))
				var sum int
				switch text := "a text of a length that only the root knows"[random.IntN(2):]; random.IntN(4) {
				case 0:
					err = errors.Join(err, wait(c.Iallreduce(1, &sum, mpi.Sum)), same(sum, c.Size()))
				case 1:
					for range long {
						got, bcastErr := mpi.BcastValue(c, text[min(c.Rank()^root, 1):], root)
						err = errors.Join(err, bcastErr, same(got, text))
					}
				}
			}
			return err
		})
	}
}

func TestRootRunsAheadInALoop(t *testing.T) {
	ranks(3).test(t, func(c *mpi.Comm) error {
		if err := broadcasts(c, long, 0); c.Rank() == 0 {
			return errors.Join(err, broadcasts(c, 3, 0), c.Send(1, 1, 0), c.Send(1, 2, 0))
		}
		return errors.Join(errOf(c.Recv(new(int), 0, 0)), broadcasts(c, 3, 0))
	})
}

func TestMismatchesInAStreak(t *testing.T) {
	at := testkit.Line("loop")
	ranks(4).test(t, func(c *mpi.Comm) error {
		// Rank 2 passes the broadcast on although its own call differs.
		err := broadcasts(c, long, 0)
		if c.Rank() != 2 {
			err = errors.Join(err, broadcasts(c, 2, 0))
		} else {
			err = errors.Join(err, expect(c.Barrier(), mpi.ErrMismatch, // @barrier
				"rank 0: Bcast(1 x int, root 0) at "+at, "rank 2: Barrier at "+testkit.Line("barrier")),
				expect(c.Bcast(make([]int, 2), 0), mpi.ErrMismatch, "disagree on the length"))
		}
		// If it is the root that stops, the handshake tells all.
		if c.Rank() == 0 {
			return errors.Join(err, expect(c.Barrier(), mpi.ErrMismatch, "ranks 1-3: Bcast"))
		}
		return errors.Join(err, expect(c.Bcast(new(int), 0), mpi.ErrMismatch, "rank 0: Barrier"))
	})
	for _, onDup := range []bool{false, true} {
		results := ranks(2).run(func(c *mpi.Comm) (err error) {
			if onDup {
				c, err = c.Dup()
			}
			return errors.Join(err, broadcasts(c, long+1-c.Rank(), 0))
		})
		if err := expect(results[1], mpi.ErrMismatch, at); err != nil {
			t.Errorf("one broadcast more than the others, and then Finalize: %v", err)
		}
	}
}
