package inprocess

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/ranks"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// An Outcome is what became of a job.
type Outcome struct {
	Cause    error   // the first failure, or nil if there was none
	Errors   []error // each rank's first, from Init, its function or Finalize
	Deadlock string  // the picture, if a deadlock ended the job
	Running  []int   // the ranks that had not returned long after the failure
}

// maxErrors is the number of different errors that a report shows.
const maxErrors = 5

// String reports the failures, with like ranks grouped and without the other ranks' reactions.
func (o Outcome) String() string {
	var texts []string
	who := map[string][]int{}
	for rank, err := range o.Errors {
		if err == nil || o.isReaction(err) {
			continue
		}
		text := strings.TrimPrefix(err.Error(), fmt.Sprintf("rank %d: ", rank))
		if who[text] == nil {
			texts = append(texts, text)
		}
		who[text] = append(who[text], rank)
	}
	var lines []string
	if o.Deadlock != "" {
		lines = append(lines, strings.TrimSuffix(o.Deadlock, "\n"))
	} else if o.isReaction(o.Cause) {
		lines = append(lines, reaction(o.Cause))
	}
	for _, text := range texts[:min(len(texts), maxErrors)] {
		lines = append(lines, ranks.Format(who[text])+": "+text)
	}
	if len(texts) > maxErrors {
		lines = append(lines, fmt.Sprintf("and %d more different errors", len(texts)-maxErrors))
	}
	if len(o.Running) > 0 {
		lines = append(lines, ranks.Format(o.Running)+": left running, outside any MPI call")
	}
	return strings.Join(lines, "\n")
}

// reaction returns what a rank was told of the job's end, without the call that it was in.
func reaction(err error) string {
	text := err.Error()
	if _, news, ok := strings.Cut(text, mpi.ErrAborted.Error()+": "); ok {
		return news
	}
	return text
}

func (o Outcome) isReaction(err error) bool {
	return errors.Is(err, mpi.ErrAborted) || errors.Is(err, mpi.ErrPeerLost) ||
		o.Deadlock != "" && errors.Is(err, mpi.ErrDeadlock)
}

// Skipped reports whether the job ended because a rank called t.Skip.
func (o Outcome) Skipped(t testing.TB) bool {
	return o.Cause != nil && strings.Contains(o.Cause.Error(), errExited.Error()) && t.Skipped()
}

// Test runs a job, and ends the test if that fails.
func (c Config) Test(t testing.TB, n int, fn func(world *mpi.Comm) error) {
	t.Helper()
	out := c.Run(n, fn)
	if out.Cause == nil {
		return
	}
	if out.Skipped(t) {
		t.SkipNow()
	}
	t.Fatalf("the job failed:\n%v", out)
}
