package mpitest_test

import (
	"errors"
	"fmt"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

const tagTask, tagStop = 0, 1

// stopOvertakes loses tasks if sends are buffered. In strict mode it can't.
func stopOvertakes(c *mpi.Comm) error {
	if c.Rank() == 0 {
		return errors.Join(c.Send(1, 1, tagTask), c.Send(2, 1, tagTask), c.Send(3, 1, tagTask), c.Send(0, 1, tagStop))
	}
	stop := c.Irecv(new(int), 0, tagStop)
	for {
		next := c.Irecv(new(int), 0, tagTask)
		if i, _, err := mpi.WaitAny(stop, next); i == 0 || err != nil {
			next.Cancel()
			next.Wait()
			return err
		}
	}
}

// inTurn has ranks 1 and 2 send in that order, and then rank 0 receive from any rank.
// Only a choice among the waiting messages can give it rank 2's first.
func inTurn(c *mpi.Comm) (first int, err error) {
	var sent *mpi.Request
	for sender := 1; sender <= 2 && err == nil; sender++ {
		if c.Rank() == sender {
			sent = c.Isend(0, 0, 0)
		} else if c.Rank() == 0 {
			_, err = c.Probe(sender, 0)
		}
		err = errors.Join(err, c.Barrier())
	}
	if c.Rank() > 0 {
		return 1, errors.Join(err, mpi.WaitAll(sent))
	}
	status, err := c.Recv(new(int), mpi.AnySource, 0)
	return status.Source, errors.Join(err, recv(c, mpi.AnySource))
}

func expectsFirst(c *mpi.Comm) error {
	first, err := inTurn(c)
	if first != 1 {
		return fmt.Errorf("rank %d came first", first)
	}
	return err
}

func TestExploreFindsAndReplays(t *testing.T) {
	for name, test := range map[string]struct {
		ranks int
		fn    func(*mpi.Comm) error
		want  string
	}{
		"overtaking": {2, stopOvertakes, `never received(.|\n)*buffered sends`},
		"wildcard":   {3, expectsFirst, `rank 2 came first`},
	} {
		t.Run(name, func(t *testing.T) {
			mpitest.Run(t, test.ranks, test.fn)

			t.Setenv("MPIVET_STRICT", "1")
			r := &recorder{TB: t}
			mpitest.Explore(r, test.ranks, test.fn)
			report := regexp.MustCompile(test.want + `(?s:.*)MPIVET_EXPLORE=(?P<run>\d+)`)
			match := report.FindStringSubmatch(r.report)
			if match == nil {
				t.Fatalf("no match for %#q in:\n%s", report, r.report)
			}

			run := match[report.SubexpIndex("run")]
			t.Setenv("MPIVET_EXPLORE", run)
			r = &recorder{TB: t}
			mpitest.Explore(r, test.ranks, test.fn)
			if again := report.FindStringSubmatch(r.report); again == nil || again[report.SubexpIndex("run")] != run {
				t.Errorf("the replay of run %s gave:\n%s", run, r.report)
			}
		})
	}
}

// A correct program passes, whichever way its choices fall.
func TestExploreTriesEveryChoice(t *testing.T) {
	var seen sync.Map
	mpitest.Explore(t, 3, func(c *mpi.Comm) error {
		first, err := inTurn(c)
		if c.Rank() != 0 || err != nil {
			return err
		}
		seen.Store(fmt.Sprint("sender ", first), true)
		both := []*mpi.Request{c.Irecv(new(int), 0, 0), c.Irecv(new(int), 0, 0)}
		sendErr := errors.Join(c.Ssend(0, 0, 0), c.Ssend(0, 0, 0))
		i, _, err := mpi.WaitAny(both...)
		seen.Store(fmt.Sprint("request ", i), true)
		return errors.Join(sendErr, err, mpi.WaitAll(both...))
	})
	for _, choice := range []string{"sender 1", "sender 2", "request 0", "request 1"} {
		if _, ok := seen.Load(choice); !ok {
			t.Errorf("%s never came first", choice)
		}
	}
}

// An errorRecorder stands in for a test that a rank fails with t.Error.
type errorRecorder struct {
	recorder
	failed atomic.Bool
}

func (r *errorRecorder) Failed() bool { return r.failed.Load() }

func TestExploreStopsAtAFailedAssertion(t *testing.T) {
	r, runs := &errorRecorder{recorder: recorder{TB: t}}, 0
	mpitest.Explore(r, 1, func(*mpi.Comm) error {
		runs++
		r.failed.Store(runs == 3)
		return nil
	})
	if runs != 3 || !regexp.MustCompile(`MPIVET_EXPLORE=3\b`).MatchString(r.report) {
		t.Errorf("after %d runs: %s", runs, r.report)
	}
}

func TestExploreRefusesABadSetting(t *testing.T) {
	t.Setenv("MPIVET_EXPLORE", "last")
	r := &recorder{TB: t}
	mpitest.Explore(r, 1, (*mpi.Comm).Barrier)
	if want := `mpitest.Explore: MPIVET_EXPLORE="last" is not the number of a run`; r.report != want {
		t.Errorf("got %q, want %q", r.report, want)
	}
}
