package blackbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

func TestConstants(t *testing.T) {
	values := []int{mpi.AnySource, mpi.AnyTag, mpi.ProcNull, mpi.Undefined}
	slices.Sort(values)
	if len(slices.Compact(values)) != 4 || values[3] >= -1 {
		t.Errorf("%v are not distinct and below -1", values)
	}
}

func TestMessagesDoNotOvertake(t *testing.T) {
	const count = 150
	size := func(i int) int { return []int{0, 8, 3000, 70_000, 1, 300_000}[i*i%6] }
	everywhere(t, 3, func(t *testing.T, c *mpi.Comm) {
		var sends []*mpi.Request
		for i := range count {
			sends = append(sends, c.Isend(pattern(size(i), i), 0, i))
		}
		if c.Rank() == 0 {
			next := make([]int, c.Size())
			for range count * c.Size() {
				var data []byte
				status, err := c.Recv(&data, mpi.AnySource, mpi.AnyTag)
				ok(t, err)
				i := next[status.Source]
				if status.Tag != i || !bytes.Equal(data, pattern(size(i), i)) {
					t.Fatalf("got %+v, want message %d", status, i)
				}
				next[status.Source]++
			}
		}
		ok(t, mpi.WaitAll(sends...))
	})
}

func TestReceivesMatchInPostingOrder(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		got := make([]int, 4)
		peer := 1 - c.Rank()
		recvs := []*mpi.Request{
			c.Irecv(&got[0], peer, mpi.AnyTag), c.Irecv(&got[1], peer, mpi.MaxTag),
			c.Irecv(&got[2], mpi.AnySource, mpi.MaxTag), c.Irecv(&got[3], peer, mpi.MaxTag),
		}
		for i := range got {
			ok(t, c.Send(i, peer, mpi.MaxTag))
		}
		ok(t, mpi.WaitAll(recvs...))
		equal(t, got, []int{0, 1, 2, 3}, "the values")
	})
}

func TestCommunicatorsKeepTrafficApart(t *testing.T) {
	everywhere(t, 4, func(t *testing.T, c *mpi.Comm) {
		dup, err := c.Dup()
		ok(t, err)
		reversed, err := c.Split(0, -c.Rank())
		ok(t, err)
		equal(t, reversed.Rank(), 3-c.Rank(), "the rank after Split")
		comms := []*mpi.Comm{c, dup, reversed}
		var sends []*mpi.Request
		for i, comm := range comms {
			sends = append(sends, comm.Isend(i, (comm.Rank()+1)%4, 0))
		}
		ok(t, c.Barrier())
		for i, comm := range slices.Backward(comms) {
			var got int
			status, err := comm.Recv(&got, mpi.AnySource, mpi.AnyTag)
			ok(t, err)
			equal(t, []int{got, status.Source}, []int{i, (comm.Rank() + 3) % 4}, "value and source")
		}
		ok(t, mpi.WaitAll(sends...))
	})
}

func TestProcNull(t *testing.T) {
	everywhere(t, 1, func(t *testing.T, c *mpi.Comm) {
		buf := []int{1, 2}
		none := mpi.Status{Source: mpi.ProcNull, Tag: mpi.AnyTag}
		ok(t, c.Ssend(buf, mpi.ProcNull, 0))
		status, err := c.Recv(&buf, mpi.ProcNull, 0)
		equal(t, []any{status, err}, []any{none, nil}, "Recv")
		status, err = c.Sendrecv(3, mpi.ProcNull, 0, &buf, mpi.ProcNull, 0)
		equal(t, []any{status, err}, []any{none, nil}, "Sendrecv")
		status, err = c.Probe(mpi.ProcNull, 0)
		equal(t, []any{status, err}, []any{none, nil}, "Probe")
		status, done, err := c.Iprobe(mpi.ProcNull, 0)
		equal(t, []any{status, done, err}, []any{none, true, nil}, "Iprobe")
		status, done, err = c.Irecv(&buf, mpi.ProcNull, 0).Test()
		equal(t, []any{status, done, err}, []any{none, true, nil}, "Test")
		equal(t, buf, []int{1, 2}, "the buffer")
	})
}

func TestProbe(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		for _, n := range []int{0, 5, large} {
			if c.Rank() == 0 {
				ok(t, c.Send(make([][2]int16, n), 1, 3))
				continue
			}
			want := mpi.Status{Tag: 3, Count: 2 * n}
			status, err := c.Probe(mpi.AnySource, mpi.AnyTag)
			equal(t, []any{status, err}, []any{want, nil}, "Probe")
			status, found, err := c.Iprobe(0, 3)
			equal(t, []any{status, found, err}, []any{want, true, nil}, "Iprobe")
			_, found, err = c.Iprobe(0, 4)
			equal(t, []any{found, err}, []any{false, nil}, "Iprobe of another tag")
			ok(t, errOf(c.Recv(make([]int16, status.Count), 0, 3)))
		}
	})
}

func TestPollingMakesProgress(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		peer := 1 - c.Rank()
		send := c.Isend(pattern(large, 0), peer, 0)
		for found := false; !found; {
			var err error
			_, found, err = c.Iprobe(peer, 0)
			ok(t, err)
		}
		for _, r := range []*mpi.Request{c.Irecv(new([]byte), peer, 0), send, c.Ibarrier()} {
			for done := false; !done; {
				var err error
				_, done, err = r.Test()
				ok(t, err)
			}
		}
	})
}

func TestSsendWaitsForTheReceive(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		if c.Rank() == 0 {
			ok(t, c.Ssend(1, 1, 0))
			ok(t, c.Send(1, 1, 1))
			return
		}
		ok(t, errOf(c.Probe(0, 0)))
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		is(t, errOf(c.WithContext(ctx).Probe(0, 1)), context.DeadlineExceeded, "the message after Ssend")
		ok(t, errOf(c.Recv(new(int), 0, 0)))
		ok(t, errOf(c.Recv(new(int), 0, 1)))
	})
}

func TestFinishedRequests(t *testing.T) {
	everywhere(t, 1, func(t *testing.T, c *mpi.Comm) {
		var none *mpi.Request
		none.Cancel()
		ok(t, errOf(none.Wait()))
		_, done, err := none.Test()
		equal(t, []any{done, err}, []any{true, nil}, "Test of nil")
		ok(t, mpi.WaitAll())

		reqs := []*mpi.Request{nil, c.Irecv(new(int), 0, 1), c.Irecv(new(int), 0, 2)}
		for _, want := range []int{2, 1} {
			ok(t, c.Send(0, 0, want))
			i, status, err := mpi.WaitAny(reqs...)
			equal(t, []any{i, status.Tag, err}, []any{want, want, nil}, "WaitAny")
		}
		i, _, err := mpi.WaitAny(reqs...)
		equal(t, []any{i, err}, []any{mpi.Undefined, nil}, "WaitAny with none left")
		ok(t, mpi.WaitAll(append(reqs, reqs...)...))
		reqs[2].Cancel()
		status, err := reqs[2].Wait()
		equal(t, []any{status, err}, []any{mpi.Status{Tag: 2, Count: 1}, nil}, "Wait again")
	})
}

func TestWaitAllFinishesTheRestAfterAnError(t *testing.T) {
	everywhere(t, 1, func(t *testing.T, c *mpi.Comm) {
		var got int
		is(t, mpi.WaitAll(c.Isend(1, 5, 0), c.Irecv(&got, 0, 0), c.Isend(7, 0, 0)), mpi.ErrArgument, "WaitAll")
		equal(t, got, 7, "the value")
	})
}

// TestCancel checks that both sides agree on whether each message was delivered.
func TestCancel(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		unmatched := c.Irecv(new(int), mpi.AnySource, 999)
		unmatched.Cancel()
		is(t, errOf(unmatched.Wait()), context.Canceled, "an unmatched receive")
		barrier := c.Ibarrier()
		barrier.Cancel()
		ok(t, errOf(barrier.Wait()))

		random := rand.New(rand.NewPCG(1, uint64(c.Rank())))
		for tag := range 60 {
			data, buf := pattern([]int{8, 200_000}[tag%2], tag), []byte(nil)
			var r *mpi.Request
			if c.Rank() == 0 {
				r = c.Isend(data, 1, tag)
			} else {
				r = c.Irecv(&buf, 0, tag)
			}
			for range random.IntN(50) {
				runtime.Gosched()
			}
			r.Cancel()
			_, err := r.Wait()
			if !errors.Is(err, context.Canceled) {
				ok(t, err)
			}
			var done []bool
			ok(t, c.Allgather(err == nil, &done))
			if done[1] && !done[0] {
				t.Fatalf("message %d was cancelled and yet received", tag)
			}
			if c.Rank() == 1 && done[0] {
				if !done[1] {
					ok(t, errOf(c.Recv(&buf, 0, tag)))
				}
				equal(t, bytes.Equal(buf, data), true, "the data")
			}
		}
	})
}

func TestContextEndsCalls(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		peer, buf := 1-c.Rank(), pattern(large, 0)
		for name, call := range map[string]func(c *mpi.Comm) error{
			"Recv":     func(c *mpi.Comm) error { return errOf(c.Recv(buf, peer, 1)) },
			"Probe":    func(c *mpi.Comm) error { return errOf(c.Probe(peer, 1)) },
			"Wait":     func(c *mpi.Comm) error { return errOf(c.Irecv(buf, peer, 1).Wait()) },
			"WaitAll":  func(c *mpi.Comm) error { return mpi.WaitAll(c.Irecv(buf, peer, 1), c.Irecv(new(int), peer, 1)) },
			"Send":     func(c *mpi.Comm) error { return c.Send(buf, peer, 2) },
			"Ssend":    func(c *mpi.Comm) error { return c.Ssend(buf[:1], peer, 2) },
			"Sendrecv": func(c *mpi.Comm) error { return errOf(c.Sendrecv(buf[1:], peer, 2, buf[:1], peer, 1)) },
			"WaitAny": func(c *mpi.Comm) error {
				_, _, err := mpi.WaitAny(c.Irecv(buf, peer, 1))
				return err
			},
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Millisecond)
			is(t, call(c.WithContext(ctx)), context.DeadlineExceeded, name)
			cancel()
			clear(buf) // the race detector objects if the runtime still holds it
		}
		ok(t, c.Barrier())
		var got int
		ok(t, errOf(c.Sendrecv(5, peer, 1, &got, peer, mpi.AnyTag)))
		equal(t, []int{got, int(slices.Max(buf))}, []int{5, 0}, "a later message, and the old buffer")
	})
}

func TestInterruptedCollective(t *testing.T) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		config.Run(2, func(c *mpi.Comm) error {
			dup, err := c.Dup()
			ok(t, err)
			if c.Rank() == 0 {
				ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
				defer cancel()
				is(t, dup.WithContext(ctx).Barrier(), context.DeadlineExceeded, "Barrier")
				if dup.Bcast(new(int), 0) == nil {
					t.Error("a later collective succeeded")
				}
			}
			ok(t, c.Barrier())
			return nil
		})
	})
}

// calls returns a valid call of each kind on a communicator of one rank.
func calls(c *mpi.Comm) map[string]func() error {
	one, out := []int{1}, new([]int)
	return map[string]func() error{
		"Send":           func() error { return c.Send(1, 0, 0) },
		"Ssend":          func() error { return c.Ssend(1, 0, 0) },
		"Recv":           func() error { return errOf(c.Recv(out, 0, 0)) },
		"Sendrecv":       func() error { return errOf(c.Sendrecv(1, 0, 0, out, 0, 0)) },
		"Probe":          func() error { return errOf(c.Probe(0, 0)) },
		"Iprobe":         func() error { _, _, err := c.Iprobe(0, 0); return err },
		"Isend":          func() error { return errOf(c.Isend(1, 0, 0).Wait()) },
		"Irecv":          func() error { return errOf(c.Irecv(out, 0, 0).Wait()) },
		"WithContext":    func() error { return c.WithContext(context.Background()).Barrier() },
		"Dup":            func() error { return errOf(c.Dup()) },
		"Split":          func() error { return errOf(c.Split(0, 0)) },
		"Barrier":        c.Barrier,
		"BarrierTag":     func() error { return c.BarrierTag("a") },
		"Ibarrier":       func() error { return errOf(c.Ibarrier().Wait()) },
		"Bcast":          func() error { return c.Bcast(out, 0) },
		"Reduce":         func() error { return c.Reduce(1, out, mpi.Sum, 0) },
		"Allreduce":      func() error { return c.Allreduce(1, out, mpi.Sum) },
		"Iallreduce":     func() error { return errOf(c.Iallreduce(1, out, mpi.Sum).Wait()) },
		"Scan":           func() error { return c.Scan(1, out, mpi.Sum) },
		"Exscan":         func() error { return c.Exscan(1, out, mpi.Sum) },
		"ReduceScatter":  func() error { return c.ReduceScatter(1, out, mpi.Sum) },
		"Gather":         func() error { return c.Gather(1, out, 0) },
		"Scatter":        func() error { return c.Scatter(1, out, 0) },
		"Allgather":      func() error { return c.Allgather(1, out) },
		"Alltoall":       func() error { return c.Alltoall(1, out) },
		"Gatherv":        func() error { return c.Gatherv(1, out, one, 0) },
		"Scatterv":       func() error { return c.Scatterv(1, one, out, 0) },
		"Allgatherv":     func() error { return c.Allgatherv(1, out, one) },
		"Alltoallv":      func() error { return c.Alltoallv(1, one, out, one) },
		"Agree":          func() error { return c.Agree(nil) },
		"AllreduceValue": func() error { return errOf(mpi.AllreduceValue(c, 1, mpi.Sum)) },
		"BcastValue":     func() error { return errOf(mpi.BcastValue(c, 1, 0)) },
	}
}

func TestNilCommunicator(t *testing.T) {
	var c *mpi.Comm
	for name, call := range calls(c) {
		is(t, call(), mpi.ErrArgument, name)
	}
	ok(t, c.Free())
	matches(t, testkit.PanicOf(func() { c.Rank() }), "Rank", "nil.* (?i:comm)")
	matches(t, testkit.PanicOf(func() { c.Size() }), "Size", "nil.* (?i:comm)")
}

func TestUseAfterFreeOrFinalize(t *testing.T) {
	env, err := mpi.Init()
	ok(t, err)
	freed, err := env.World().Dup()
	ok(t, err)
	left, err := env.World().Dup()
	ok(t, err)
	view := freed.WithContext(t.Context())
	var got int
	pending := []*mpi.Request{freed.Irecv(&got, 0, 0), freed.Isend(4, 0, 0)}
	ok(t, freed.Free())
	ok(t, freed.Free())
	ok(t, mpi.WaitAll(pending...))
	equal(t, got, 4, "a message begun before Free")
	for name, call := range calls(view) {
		is(t, call(), mpi.ErrClosed, name+" after Free")
	}
	ok(t, env.Finalize())
	for _, c := range []*mpi.Comm{env.World(), left} {
		for name, call := range calls(c) {
			is(t, call(), mpi.ErrClosed, name+" after Finalize")
		}
	}
	ok(t, left.Free())
	is(t, env.Finalize(), mpi.ErrClosed, "Finalize again")
}

func TestBadArguments(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		x, beyond := new(int), int64(mpi.MaxTag)+1
		for i, err := range []error{
			c.Send(1, 2, 0), c.Send(1, -1, 0), c.Send(1, mpi.AnySource, 0), c.Send(1, mpi.Undefined, 0),
			c.Send(1, 0, -1), c.Send(1, 0, mpi.AnyTag), c.Send(1, 0, int(beyond)),
			errOf(c.Recv(x, 2, 0)), errOf(c.Recv(x, -1, 0)), errOf(c.Recv(x, mpi.AnyTag, 0)),
			errOf(c.Recv(x, 0, -1)), errOf(c.Recv(x, 0, mpi.AnySource)), errOf(c.Recv(x, 0, int(beyond))),
			errOf(c.Sendrecv(1, 0, 0, x, 2, 0)), errOf(c.Sendrecv(1, 2, 0, x, 0, 0)), errOf(c.Probe(2, 0)),
			c.Bcast(x, 2), c.Bcast(x, -1), c.Bcast(x, mpi.ProcNull), c.Gather(1, x, mpi.AnySource),
			c.Allreduce(1, x, mpi.Op{}), c.Allreduce(true, new(bool), mpi.Sum), c.Allreduce(1, x, mpi.And),
			c.Allreduce(1.0, new(float64), mpi.BitOr), c.Allreduce(1i, new(complex128), mpi.Max),
			c.Allreduce(1, x, mpi.NewOp("first", func(a, _ float32) float32 { return a })),
			c.Allgatherv(1, make([]int, 2), []int{1}), c.Allgatherv(1, make([]int, 2), []int{-1, 1}),
			errOf(c.Split(-1, 0)),
		} {
			is(t, err, mpi.ErrArgument, fmt.Sprint("call ", i))
		}
		ok(t, c.Barrier())
	})
}

func TestAgree(t *testing.T) {
	everywhere(t, 4, func(t *testing.T, c *mpi.Comm) {
		ok(t, c.Agree(nil))
		var local error
		if c.Rank()%2 == 1 {
			local = fmt.Errorf("trouble %d", c.Rank())
		}
		err := c.Agree(local)
		equal[error](t, err, &mpi.RankError{Rank: 1, Message: "trouble 1"}, "Agree")
		equal(t, errors.Unwrap(err), nil, "what it wraps")
		equal(t, strings.Count(c.Agree(c.Send(1, c.Size(), 0)).Error(), "rank 0: "), 1, "mentions of the rank whose call failed")
	})
}
