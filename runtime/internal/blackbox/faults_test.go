package blackbox_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// hasty shortens the time for which a deadlock is watched. No verdict depends on that time.
func hasty(t *testing.T, test func(t *testing.T, config inprocess.Config)) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		t.Parallel()
		config.Delay, config.Warn = 30*time.Millisecond, func(string) {}
		test(t, config)
	})
}

func TestMismatches(t *testing.T) {
	// Rank 2 makes the second call of each pair, on the next line.
	tests := []struct {
		most, odd func(c *mpi.Comm) error
		names     []string
		lines     []string
	}{{
		func(c *mpi.Comm) error { return c.BarrierTag("step") }, // @most
		func(c *mpi.Comm) error { return c.BarrierTag("dump") }, // @odd
		[]string{`BarrierTag\("step"\)`, `BarrierTag\("dump"\)`}, []string{testkit.Line("most"), testkit.Line("odd")},
	}, {
		func(c *mpi.Comm) error { return c.Barrier() },                         // @most
		func(c *mpi.Comm) error { return errOf(c.IbarrierTag("dump").Wait()) }, // @odd
		[]string{"Barrier", "dump"}, []string{testkit.Line("most"), testkit.Line("odd")},
	}, {
		func(c *mpi.Comm) error { return c.Barrier() },          // @most
		func(c *mpi.Comm) error { return c.Bcast(new(int), 2) }, // @odd
		[]string{"Barrier", "Bcast"}, []string{testkit.Line("most"), testkit.Line("odd")},
	}, {
		func(c *mpi.Comm) error { return c.Bcast(new(int), 0) }, // @most
		func(c *mpi.Comm) error { return c.Bcast(new(int), 2) }, // @odd
		[]string{"root 0", "root 2"}, []string{testkit.Line("most"), testkit.Line("odd")},
	}, {
		func(c *mpi.Comm) error { return c.Reduce(1, new(int), mpi.Sum, 0) }, // @most
		func(c *mpi.Comm) error { return c.Reduce(1, new(int), mpi.Max, 0) }, // @odd
		[]string{"Sum", "Max"}, []string{testkit.Line("most"), testkit.Line("odd")},
	}, {
		func(c *mpi.Comm) error { return c.Allreduce(1, new(int), mpi.Sum) },       // @most
		func(c *mpi.Comm) error { return c.Allreduce(1.0, new(float64), mpi.Sum) }, // @odd
		[]string{"int", "float64"}, []string{testkit.Line("most"), testkit.Line("odd")},
	}, {
		func(c *mpi.Comm) error { return c.Bcast(make([]byte, 77), 0) },    // @most
		func(c *mpi.Comm) error { return c.Bcast(make([]byte, large), 0) }, // @odd
		[]string{"77", fmt.Sprint(large)}, []string{testkit.Line("most"), testkit.Line("odd")},
	}, {
		func(c *mpi.Comm) error { return c.Barrier() }, // @most
		func(c *mpi.Comm) error { return nil },
		[]string{"Barrier", "Finalize"}, []string{testkit.Line("most")},
	}}
	hasty(t, func(t *testing.T, config inprocess.Config) {
		for i, test := range tests {
			out := config.Run(5, func(c *mpi.Comm) error {
				call := test.most
				if c.Rank() == 2 {
					call = test.odd
				}
				err := call(c)
				if err == nil && c.Rank() != 2 && strings.HasPrefix(test.names[0], "Barrier") {
					t.Errorf("case %d: rank %d got past the barrier", i, c.Rank())
				}
				return err
			})
			if !errors.Is(out.Cause, mpi.ErrMismatch) && !errors.Is(out.Cause, mpi.ErrType) && !errors.Is(out.Cause, mpi.ErrTruncated) {
				t.Errorf("case %d: got %v, want a mismatch", i, out.Cause)
				continue
			}
			matches(t, out.Cause.Error(), slices.Concat(test.names, test.lines, []string{"ranks 0-1, 3-4", "rank 2"})...)
		}
	})
}

func TestTwoGoroutinesInCollectives(t *testing.T) {
	hasty(t, func(t *testing.T, config inprocess.Config) {
		caught := make(chan error, 2)
		out := config.Run(2, func(c *mpi.Comm) error {
			if c.Rank() == 1 {
				return errOf(c.Recv(new(int), 0, 0))
			}
			for range 2 {
				go func() { caught <- c.Barrier() }() // @barrier
			}
			return <-caught
		})
		matches(t, fmt.Sprint(out.Cause), "goroutine", testkit.Line("barrier"))
	})
}

func TestStrictModeCatchesChangedSendBuffer(t *testing.T) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		config.Strict = true
		for _, n := range []int{1, large} {
			out := config.Run(2, func(c *mpi.Comm) error {
				buf := make([]byte, n)
				if c.Rank() == 1 {
					return errors.Join(errOf(c.Recv(buf, 0, 0)), c.Barrier())
				}
				send := c.Isend(buf, 1, 0) // @isend
				ok(t, c.Barrier())
				buf[n/2]++
				return errOf(send.Wait())
			})
			is(t, out.Cause, mpi.ErrBuffer, "Wait")
			matches(t, fmt.Sprint(out.Cause), "Isend", testkit.Line("isend"))
		}
	})
}

func TestFinalizeListsWhatIsLeft(t *testing.T) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		out := config.Run(2, func(c *mpi.Comm) error {
			if c.Rank() == 0 {
				c.Irecv(new(int), 1, 5) // @irecv
				c.Isend(1, mpi.ProcNull, 6)
			}
			return nil
		})
		matches(t, fmt.Sprint(out.Cause), "Irecv", testkit.Line("irecv"))

		// With 8 ranks, most senders do not meet rank 0 in a barrier's exchanges.
		for sender := range 8 {
			out = config.Run(8, func(c *mpi.Comm) error {
				if c.Rank() == sender {
					return c.Send(1, 0, 41)
				}
				return nil
			})
			matches(t, fmt.Sprint(out.Cause), fmt.Sprint("rank ", sender), "tag 41")
		}
	})
}

func TestFailureReachesBlockedRanks(t *testing.T) {
	trouble := errors.New("trouble")
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		for name, fail := range map[string]func(c *mpi.Comm) error{
			"trouble":     func(*mpi.Comm) error { return trouble },
			"panic: oops": func(*mpi.Comm) error { panic("oops") },
			"Abort.*7":    func(c *mpi.Comm) error { c.Abort(7); return nil },
		} {
			var errs [6]error
			out := config.Run(len(errs), func(c *mpi.Comm) error {
				errs[c.Rank()] = []func() error{
					func() error { return fail(c) },
					func() error { return errOf(c.Recv(new(int), mpi.AnySource, 1)) },
					func() error { return c.Send(make([]byte, large), 1, 0) },
					func() error { return errOf(c.Probe(2, 0)) },
					func() error { return errOf(c.Ibarrier().Wait()) },
					c.Barrier,
				}[c.Rank()]()
				return errs[c.Rank()]
			})
			matches(t, fmt.Sprint(out.Cause), "rank 0", name)
			for rank, err := range errs[1:] {
				if !errors.Is(err, mpi.ErrAborted) && !errors.Is(err, mpi.ErrPeerLost) {
					t.Errorf("%s: rank %d got %v", name, rank+1, err)
				}
			}
		}
	})
}

func recvFromNext(c *mpi.Comm) error { return errOf(c.Recv(new(int), (c.Rank()+1)%c.Size(), 0)) } // @recv

func recvLine() string { return testkit.Line("recv") }

func TestDeadlocks(t *testing.T) {
	tests := map[string]struct {
		ranks   int
		program func(c *mpi.Comm) error
		want    []string
	}{
		"alone": {1, recvFromNext, []string{"rank 0: Recv at " + recvLine()}},
		"ring":  {20, recvFromNext, []string{"ranks 0-19: Recv at " + recvLine(), `rank r\+1`}},
		"barrier": {6, func(c *mpi.Comm) error {
			if c.Rank() == 3 {
				return recvFromNext(c)
			}
			return c.BarrierTag("step") // @barriertag
		}, []string{`ranks 0-2, 4-5: BarrierTag\("step"\) at ` + testkit.Line("barriertag") + ", waiting for rank 3\n", "rank 3: Recv"}},
		"large sends": {2, func(c *mpi.Comm) error {
			return c.Send(make([]byte, 8*large), 1-c.Rank(), 0) // @send
		}, []string{"ranks 0-1: Send at " + testkit.Line("send")}},
		"near miss": {2, func(c *mpi.Comm) error {
			if c.Rank() == 1 {
				return c.Send(1, 0, 8)
			}
			return recvFromNext(c)
		}, []string{"rank 1: Finalize", "near miss: rank 0 has a message from rank 1 with tag 8.* wants tag 0"}},
		"requests": {2, func(c *mpi.Comm) error {
			recv := c.Irecv(new(int), mpi.AnySource, 4)           // @irecv
			return mpi.WaitAll(recv, c.Isend(1, mpi.ProcNull, 0)) // @waitall
		}, []string{"WaitAll at " + testkit.Line("waitall"), "Irecv at " + testkit.Line("irecv") + ".* any rank to send tag 4"}},
		"failed requests": {2, func(c *mpi.Comm) error {
			var x int
			first, second := c.Irecv(&x, 1-c.Rank(), 0), c.Irecv(&x, 1-c.Rank(), 1) // @irecv
			third := c.Irecv(0, 1-c.Rank(), 2)                                      // @third
			return errors.Join(c.Ssend(1, 1-c.Rank(), 2), mpi.WaitAll(first, second, third))
		}, []string{"ranks 0-1: Irecv at " + testkit.Line("irecv") + " has failed.*overlaps", "Irecv at " + testkit.Line("third") + " has failed.*pass a pointer"}},
		"probe": {2, func(c *mpi.Comm) error {
			return errOf(c.Probe(0, mpi.AnyTag)) // @probe
		}, []string{"ranks 0-1: Probe at " + testkit.Line("probe") + ", waiting for rank 0 to send any tag"}},
		"nonblocking collective": {3, func(c *mpi.Comm) error {
			if c.Rank() == 0 {
				return recvFromNext(c)
			}
			r := c.Ibcast(new(int), 0) // @ibcast
			return errOf(r.Wait())     // @wait
		}, []string{"ranks 1-2: Wait at " + testkit.Line("wait"), "Ibcast.* at " + testkit.Line("ibcast")}},
		"crossed communicators": {4, func(c *mpi.Comm) error {
			half, err := c.Split(c.Rank()/2, 0) // @split
			if err != nil || c.Rank()%2 == 0 {
				return errors.Join(err, c.Barrier())
			}
			return half.Barrier()
		}, []string{"ranks 0, 2: Barrier.* waiting for ranks 1, 3", "rank 1 waits for rank 0 on the communicator of Split at " + testkit.Line("split"), "rank 3 waits for rank 2 on the comm"}},
		"through a wait group": {2, func(c *mpi.Comm) (err error) {
			var wg sync.WaitGroup
			wg.Go(func() { err = recvFromNext(c) })
			wg.Wait()
			return err
		}, []string{"ranks 0-1: Recv"}},
		"through a channel": {2, func(c *mpi.Comm) error {
			result := make(chan error)
			go func() { result <- recvFromNext(c) }()
			return <-result
		}, []string{"ranks 0-1: Recv"}},
		"after a nonblocking collective": {2, func(c *mpi.Comm) error {
			return errors.Join(errOf(c.Ibarrier().Wait()), recvFromNext(c))
		}, []string{"ranks 0-1: Recv"}},
		"on a mutex": {2, func(c *mpi.Comm) error {
			var mu sync.Mutex
			mu.Lock()
			go func() {
				defer mu.Unlock()
				c.Barrier()
				recvFromNext(c)
			}()
			mu.Lock() // @lock
			return c.Barrier()
		}, []string{"ranks 0-1: the main goroutine waits too .sync.Mutex.Lock at " + testkit.Line("lock")}},
		"beside timers that wake nobody": {2, func(c *mpi.Comm) error {
			_, cancel := context.WithTimeout(context.Background(), time.Hour)
			defer cancel()
			defer time.NewTicker(time.Millisecond).Stop()
			time.AfterFunc(time.Hour, cancel).Stop()
			return recvFromNext(c)
		}, []string{"ranks 0-1: Recv"}},
		"in a wrapper": {2, func(c *mpi.Comm) error {
			return recvFromNext(c) // @caller
		}, []string{"ranks 0-1: Recv at " + recvLine() + ` \(called from ` + testkit.Line("caller") + `\)`}},
		"context that never ends": {2, func(c *mpi.Comm) error {
			return recvFromNext(c.WithContext(context.Background()))
		}, []string{"ranks 0-1: Recv"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hasty(t, func(t *testing.T, config inprocess.Config) {
				out := config.Run(test.ranks, test.program)
				is(t, out.Cause, mpi.ErrDeadlock, "the job")
				for rank, err := range out.Errors {
					is(t, err, mpi.ErrDeadlock, fmt.Sprint("rank ", rank))
				}
				matches(t, out.Deadlock, test.want...)
			})
		})
	}
}

func TestDeadlockThroughAnotherRanksChannel(t *testing.T) {
	hasty(t, func(t *testing.T, config inprocess.Config) {
		sent := make(chan error)
		out := config.Run(2, func(c *mpi.Comm) error {
			if c.Rank() == 0 {
				return <-sent
			}
			sent <- c.Ssend(1, 0, 0)
			return nil
		})
		matches(t, out.Deadlock, "rank 1: Ssend", "rank 0: not in a blocking MPI call")
	})
}

func TestDeadlockLeavesOutPollingThatIsOver(t *testing.T) {
	hasty(t, func(t *testing.T, config inprocess.Config) {
		out := config.Run(2, func(c *mpi.Comm) error {
			for range 3 {
				c.Iprobe(mpi.AnySource, 1)
			}
			return recvFromNext(c)
		})
		matches(t, out.Deadlock, "ranks 0-1: Recv")
		equal(t, strings.Count(out.Deadlock, "Iprobe"), 0, "mentions of the loop")
	})
}

func TestStrictModeExposesBuffering(t *testing.T) {
	hasty(t, func(t *testing.T, config inprocess.Config) {
		for name, first := range map[string]func(c *mpi.Comm) error{
			"Send":     func(c *mpi.Comm) error { return c.Send(1, 1-c.Rank(), 0) },
			"Isend":    func(c *mpi.Comm) error { return errOf(c.Isend([]int{}, 1-c.Rank(), 0).Wait()) },
			"Sendrecv": func(c *mpi.Comm) error { return errOf(c.Sendrecv(1, 1-c.Rank(), 0, new(int), mpi.ProcNull, 0)) },
		} {
			program := func(c *mpi.Comm) error { return errors.Join(first(c), recvFromNext(c)) }
			config.Strict = false
			is(t, config.Run(2, program).Cause, nil, name)
			config.Strict = true
			is(t, config.Run(2, program).Cause, mpi.ErrDeadlock, name+" in strict mode")
		}
		out := config.Run(2, func(c *mpi.Comm) error {
			if c.Rank() == 0 {
				return errors.Join(c.Bcast(new(int), 0), c.Ssend(1, 1, 0))
			}
			return errors.Join(recvFromNext(c), c.Bcast(new(int), 0))
		})
		is(t, out.Cause, mpi.ErrDeadlock, "a Bcast that synchronizes")
	})
}

// TestNoFalseDeadlock looks for deadlocks as often as can be, in a job that is always nearly in one.
func TestNoFalseDeadlock(t *testing.T) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		config.Delay, config.Warn = time.Nanosecond, func(string) {}
		config.Test(t, 10, func(c *mpi.Comm) error {
			next, previous := (c.Rank()+1)%10, (c.Rank()+9)%10
			for round := range 12 {
				token := make([]byte, 1<<(2*round))
				if c.Rank() == 0 {
					ok(t, c.Ssend(token, next, 0))
				}
				ok(t, errOf(c.Recv(token, previous, 0)))
				time.Sleep(time.Duration(round) * 300 * time.Microsecond)
				if c.Rank() != 0 {
					ok(t, c.Ssend(token, next, 0))
				}
			}
			return nil
		})
	})
}
