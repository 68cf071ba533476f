package mpitest_test

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// A recorder stands in for a test that is meant to fail.
type recorder struct {
	testing.TB
	report  string
	skipped atomic.Bool
}

func (r *recorder) Fatalf(format string, args ...any) { r.report = fmt.Sprintf(format, args...) }
func (r *recorder) Skipped() bool                     { return r.skipped.Load() }

func recv(c *mpi.Comm, source int) error {
	_, err := c.Recv(new(int), source, 0)
	return err
}

// on runs fn on one rank, while the others wait for it.
func on(rank int, fn func(c *mpi.Comm) error) func(c *mpi.Comm) error {
	return func(c *mpi.Comm) error {
		if c.Rank() == rank {
			return fn(c)
		}
		return recv(c, rank)
	}
}

func TestEveryRankRuns(t *testing.T) {
	var seen [5]int
	mpitest.Run(t, len(seen), func(c *mpi.Comm) error {
		seen[c.Rank()] += c.Size()
		return nil
	})
	if seen != [5]int{5, 5, 5, 5, 5} {
		t.Errorf("the ranks saw the sizes %v", seen)
	}
}

func TestReports(t *testing.T) {
	tests := map[string]struct {
		ranks int
		fn    func(c *mpi.Comm) error
		want  string
	}{
		"no ranks": {0, nil, "at least one rank"},
		"error":    {4, on(2, func(*mpi.Comm) error { return errors.New("trouble") }), `:\nrank 2: trouble$`},
		"all fail": {4, func(*mpi.Comm) error { return errors.New("trouble") }, `:\nranks 0-3: trouble$`},
		"panic":    {3, on(1, func(*mpi.Comm) error { panic("oops") }), `(?s)rank 1: panic: oops.*mpitest_test.go`},
		"abort":    {3, on(1, func(c *mpi.Comm) error { c.Abort(7); return nil }), `rank 1 aborted.*Abort\(7\) at mpitest_test.go:\d+$`},
		"t.Fatal":  {3, on(1, func(*mpi.Comm) error { runtime.Goexit(); return nil }), `rank 1 .*t.Fatal`},
		"leak": {2, func(c *mpi.Comm) error {
			c.Irecv(new(int), 0, 0)
			return nil
		}, `Irecv at mpitest_test.go:\d+.*never completed`},
		"unseen error": {1, func(c *mpi.Comm) error {
			c.Isend(1, 9, 0)
			return nil
		}, `Isend at mpitest_test.go:\d+.*never completed`},
		"mismatch": {3, func(c *mpi.Comm) error { return c.BarrierTag(fmt.Sprint(c.Rank() / 2)) },
			`^the job failed:\nranks? [-0-2, ]+: BarrierTag at .*\n +ranks 0-1: BarrierTag\("0"\).*\n +rank 2: BarrierTag\("1"\) at \S+$`},
		"buffering": {2, func(c *mpi.Comm) error {
			return errors.Join(c.Send(1, 1-c.Rank(), 0), recv(c, 1-c.Rank()))
		}, `deadlock.*\n +ranks 0-1: Send at mpitest_test.go`},
		"swallowed deadlock": {1, func(c *mpi.Comm) error {
			recv(c, 0)
			return nil
		}, `deadlock.*\n +rank 0: Recv`},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := &recorder{TB: t}
			mpitest.Run(r, test.ranks, test.fn)
			if !regexp.MustCompile(test.want).MatchString(r.report) {
				t.Errorf("no match for %#q in:\n%s", test.want, r.report)
			}
		})
	}
}

func TestSkipInsideARank(t *testing.T) {
	var skipped bool
	t.Run("skipped", func(t *testing.T) {
		defer func() { skipped = t.Skipped() }()
		mpitest.Run(t, 3, on(1, func(*mpi.Comm) error {
			t.Skip("as it should")
			return nil
		}))
		t.Error("the test went on")
	})
	if !skipped {
		t.Error("the test was not skipped")
	}
}

func TestNoGoroutineIsLeft(t *testing.T) {
	before := runtime.NumGoroutine()
	mpitest.Run(t, 20, (*mpi.Comm).Barrier)
	mpitest.Run(&recorder{TB: t}, 20, on(3, func(*mpi.Comm) error { return errors.New("trouble") }))
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines before the jobs, and %d after", before, runtime.NumGoroutine())
		}
	}
}
