package blackbox_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func plan(t *testing.T, c *mpi.Comm, transfers ...mpi.Transfer) *mpi.Exchange {
	t.Helper()
	x, err := mpi.NewExchange(c, transfers...)
	ok(t, err)
	return x
}

// Every rank draws the same random transfers, and takes its own. Nothing keeps the ranks in step.
func TestRandomExchanges(t *testing.T) {
	const ranks = 4
	everywhere(t, ranks, func(t *testing.T, world *mpi.Comm) {
		c, err := world.Split(0, -world.Rank())
		ok(t, err)
		random := rand.New(rand.NewPCG(1, 2))
		buffer := func(n int) (buf any, at func(i int) *int) {
			stride := 1 + random.IntN(3)
			data := make([]int, n*stride)
			if buf = mpi.Strided(data, n, 1, stride); stride == 1 {
				buf = data
			}
			return buf, func(i int) *int { return &data[i*stride] }
		}
		for range 6 {
			var sends, recvs []mpi.Transfer
			var fills, checks []func(run int)
			for id := range random.IntN(20) {
				from, to, tag, n := random.IntN(ranks), random.IntN(ranks), random.IntN(2), random.IntN(1<<random.IntN(16))
				out, outAt := buffer(n)
				in, inAt := buffer(n)
				if from == c.Rank() {
					sends, fills = append(sends, mpi.SendTo(out, to, tag), mpi.SendTo(out, mpi.ProcNull, 0)), append(fills, func(run int) {
						for i := range n {
							*outAt(i) = i + id<<16 + run<<24
						}
					})
				}
				if to == c.Rank() {
					recvs, checks = append(recvs, mpi.RecvFrom(in, from, tag), mpi.RecvFrom(in, mpi.ProcNull, 0)), append(checks, func(run int) {
						for i := range n {
							if *inAt(i) != i+id<<16+run<<24 {
								t.Fatalf("run %d: element %d of transfer %d is %#x", run, i, id, *inAt(i))
							}
						}
					})
				}
			}
			x := plan(t, c, slices.Concat(recvs, sends)...)
			for run := range 20 {
				for _, fill := range fills {
					fill(run)
				}
				ok(t, errOf(x.Start().Wait()))
				for _, check := range checks {
					check(run)
				}
			}
			ok(t, x.Free())
		}
	})
}

func TestBadPlansFailOnAllRanks(t *testing.T) {
	ints := func(n int) []int { return make([]int, n) }
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		grid := ints(9)
		send := mpi.SendTo(ints(2), 1, 5) // @send
		for _, test := range []struct {
			ofRank1 []mpi.Transfer
			want    error
			text    string
		}{
			{[]mpi.Transfer{mpi.RecvFrom(ints(1), 0, 5)}, mpi.ErrTruncated, // @short
				`rank 0's SendTo at ` + testkit.Line("send") + `.*2 x int.*rank 1's RecvFrom at ` + testkit.Line("short") + `.*1 x int`},
			{[]mpi.Transfer{mpi.RecvFrom(ints(3), 0, 5)}, mpi.ErrMismatch, `2 x int.*3 x int`},
			{[]mpi.Transfer{mpi.RecvFrom(new([2]int64), 0, 5)}, mpi.ErrType, `2 x int,.*2 x int64`},
			{[]mpi.Transfer{mpi.RecvFrom(ints(2), 0, 6)}, mpi.ErrMismatch, // @tag
				testkit.Line("send") + `.*tag 5\) has no partner.*` + testkit.Line("tag") + `.*tag 6`},
			{[]mpi.Transfer{mpi.RecvFrom(ints(2), 2, 5)}, mpi.ErrMismatch, testkit.Line("send") + `.*no partner in rank 1's NewExchange at`},
			{[]mpi.Transfer{mpi.RecvFrom(ints(2), 0, 5), mpi.RecvFrom(ints(2), 0, 5)}, mpi.ErrMismatch, `no partner in rank 0's NewExchange at`},
			{[]mpi.Transfer{
				mpi.RecvFrom(mpi.Strided(grid, 2, 1, 3), 0, 5), // @first
				mpi.SendTo(grid[2:4], 1, 0),                    // @second
			}, mpi.ErrBuffer, `rank 1: .*SendTo at ` + testkit.Line("second") + `.*overlaps.*RecvFrom at ` + testkit.Line("first")},
			{[]mpi.Transfer{mpi.RecvFrom(ints(2), mpi.AnySource, 5)}, mpi.ErrArgument, `no AnySource`},
			{[]mpi.Transfer{mpi.RecvFrom(ints(2), 0, mpi.AnyTag)}, mpi.ErrArgument, `AnyTag`},
			{[]mpi.Transfer{mpi.RecvFrom(ints(2), 3, 5)}, mpi.ErrArgument, `source 3`},
			{[]mpi.Transfer{mpi.RecvFrom(new(ints(2)), 0, 5)}, mpi.ErrBuffer, `resizable`},
			{[]mpi.Transfer{mpi.SendTo(new(ints(2)), 0, 5)}, mpi.ErrBuffer, `resizable`},
			{[]mpi.Transfer{mpi.RecvFrom(mpi.Strided(grid, 2, 1, 9), 0, 5)}, mpi.ErrBuffer, `reaches outside`},
			{[]mpi.Transfer{{}}, mpi.ErrArgument, `SendTo or RecvFrom`},
		} {
			x, err := mpi.NewExchange(c, [][]mpi.Transfer{{send}, test.ofRank1, nil}[c.Rank()]...)
			if is(t, err, test.want, test.text); err != nil {
				matches(t, err.Error(), test.text)
			}
			is(t, x.Run(), mpi.ErrArgument, "running a nil exchange")
			ok(t, x.Free())
		}
		return nil
	})
}

func TestExchangeHoldsItsBuffersOnlyWhileItRuns(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		peer, grid, out := 1-c.Rank(), mpi.Alloc[int](4), c.Rank()+1
		x := plan(t, c, mpi.RecvFrom(mpi.Strided(grid, 2, 1, 2), peer, 0), mpi.SendTo([2]int{7, 8}, peer, 0),
			mpi.SendTo(&out, peer, 0), mpi.RecvFrom(&grid[1], peer, 0))
		other := plan(t, c, mpi.SendTo(grid[2:3], peer, 0), mpi.RecvFrom(grid[3:], peer, 0))
		stray := c.Irecv(new(int), mpi.AnySource, mpi.AnyTag)

		out += 10
		r := x.Start() // @start
		is(t, errOf(x.Start().Wait()), mpi.ErrBuffer, "a second Start")
		is(t, other.Run(), mpi.ErrBuffer, "an exchange that reads a ghost")
		matches(t, c.Send(grid[2:], c.Rank(), 0).Error(), "Exchange.Start at "+testkit.Line("start"))
		matches(t, testkit.PanicOf(func() { mpi.Free(grid) }), "Exchange.Start at "+testkit.Line("start"))
		r.Cancel()
		ok(t, errOf(r.Wait()))
		ok(t, other.Run())
		equal(t, grid, []int{7, peer + 11, 8, 8}, "the grid")

		holder := c.Irecv(grid[:1], c.Rank(), 0)
		is(t, x.Run(), mpi.ErrBuffer, "a run while a buffer is in flight")
		holder.Cancel()
		stray.Cancel()
		is(t, errOf(holder.Wait()), context.Canceled, "the holder")
		is(t, errOf(stray.Wait()), context.Canceled, "a wildcard receive")

		last := x.Start()
		ok(t, errOf(r.Wait()))
		ok(t, x.Free())
		ok(t, errOf(last.Wait()))
		is(t, x.Run(), mpi.ErrClosed, "a run after Free")
		mpi.Free(grid)
		is(t, other.Run(), mpi.ErrBuffer, "a run on freed memory")
	})
}

func TestInterruptedExchange(t *testing.T) {
	everywhere(t, 3, func(t *testing.T, c *mpi.Comm) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		// The ranks form a line, and rank 1 starts only once rank 0 has given up.
		out, in := make([]byte, large), make([]byte, large)
		next, previous := []int{1, 2, mpi.ProcNull}[c.Rank()], []int{mpi.ProcNull, 0, 1}[c.Rank()]
		x := plan(t, c.WithContext(ctx), mpi.SendTo(out, next, 0), mpi.RecvFrom(in, previous, 0))
		if c.Rank() == 0 {
			r := x.Start()
			cancel()
			equal(t, errOf(r.Wait()), context.Canceled, "the interrupted run")
			clear(out)
		}
		ok(t, c.Barrier())
		var err error
		for err == nil && c.Rank() > 0 {
			err = x.Run()
		}
		if c.Rank() > 0 {
			is(t, err, context.Canceled, "a peer's run")
		}
		is(t, x.Run(), mpi.ErrMismatch, "a later run")
	})
}

func TestExchangeThatOneRankDoesNotStart(t *testing.T) {
	outcome := inprocess.Config{Delay: 50 * time.Millisecond}.Run(3, func(c *mpi.Comm) error {
		x := plan(t, c, mpi.SendTo(1, (c.Rank()+1)%3, 0), mpi.RecvFrom(new(int), (c.Rank()+2)%3, 0)) // @plan
		if c.Rank() == 2 {
			return c.Barrier()
		}
		return x.Run() // @run
	})
	matches(t, outcome.Deadlock, "Exchange.Run at "+testkit.Line("run")+".*waiting for rank 2 to start the exchange made at exchange_test.go")
}

func TestFinalizeTellsOfARunThatWasNotWaitedFor(t *testing.T) {
	outcome := inprocess.Config{}.Run(1, func(c *mpi.Comm) error {
		plan(t, c).Start() // @start
		return nil
	})
	is(t, outcome.Cause, mpi.ErrMismatch, "the job")
	matches(t, outcome.Cause.Error(), "Exchange.Start at "+testkit.Line("start")+".* was never completed")
}
