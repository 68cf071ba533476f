package request

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// check looks at the requests that are still pending when a rank leaves.
type check struct {
	model.Deaf
	awaited  map[uint64]bool                // calls whose request some job has completed or passed on
	suspects []suspect                      // of the current entry
	dropped  map[*model.Request]bool        // the program is sure not to hold them
	lostAt   map[*model.Request]*code.Place // the return after which nothing leads to them
}

// A suspect is a leak on a path that may not be possible. It counts if no job at all completes a request from its call.
type suspect struct {
	finding.Fault
	in *model.Job
}

func newCheck() model.Observer { return &check{awaited: map[uint64]bool{}} }

func (c *check) Started(*model.Job) {
	c.dropped, c.lostAt = map[*model.Request]bool{}, map[*model.Request]*code.Place{}
}

// Returned finds the requests that a function has started, and has neither completed nor passed on.
func (c *check) Returned(t model.Thread, at *code.Place, result value.Value) {
	var held map[memory.Resource]bool
	for _, q := range t.Pending {
		if c.lostAt[q] != nil || code.CommonCaller(q.At, at).Frame != at.Frame {
			continue
		}
		if held == nil {
			steps := t.Steps // a traced run must get as far as the one that it repeats
			held, t.Steps = t.Reachable(result), steps
		}
		if !held[q] {
			c.lostAt[q] = at
		}
	}
}

func (c *check) Completed(_ model.Thread, q *model.Request) {
	if q.Call.Nonblocking {
		c.awaited[q.At.Site] = true
	}
}

// Guessing finds the requests that are lost to the program, before one more hunch makes that uncertain.
func (c *check) Guessing(t model.Thread, next *hunch.Hunch) {
	var held map[memory.Resource]bool
	for _, q := range t.Pending {
		if q.Lost || c.dropped[q] || !t.Sure(q.Since) || t.Sure(q.Since, next) {
			continue
		}
		if held == nil {
			held = t.Reachable()
		}
		c.dropped[q] = !held[q]
	}
}

func (c *check) Leaving(t model.Thread, held map[memory.Resource]bool) {
	if t.Unsynced || !t.Whole && slices.ContainsFunc(t.Threads[1:], (*interp.Thread).Live) {
		return
	}
	var leaks []finding.Fault
	batch := -1
	for _, q := range t.Pending {
		sameCall := func(at *code.Place) bool { return at.Site == q.At.Site }
		switch {
		case q.Lost || held[q]:
			c.awaited[q.At.Site] = true
		case !c.dropped[q] && !t.SureOf(q.Since, reach.Completions):
			if !slices.ContainsFunc(c.suspects, func(s suspect) bool { return sameCall(s.At) }) {
				c.suspects = append(c.suspects, suspect{c.leak(t, q), t.Job})
			}
		case q.Batch != batch:
			batch, leaks = q.Batch, append(leaks, c.leak(t, q))
		default: // one missing WaitAll is one mistake
			if f := &leaks[len(leaks)-1]; !slices.ContainsFunc(f.Keys, sameCall) {
				f.Keys = append(f.Keys, q.At)
				f.Note(q.At, "the same goes for the request from this "+q.Call.Name)
			}
		}
	}
	for _, f := range leaks {
		t.HoldUnlessAborted(f)
	}
}

func (c *check) Explored(entry *code.Func, wholly bool) {
	for _, s := range c.suspects {
		if wholly && !c.awaited[s.At.Site] && !s.in.Replay.Aborted && s.in.Mismatch == nil {
			s.Cause = entry.ID
			s.in.Report(s.Fault)
		}
	}
	c.suspects = nil
}

const cancelled = "is cancelled but not completed"

func (c *check) leak(t model.Thread, q *model.Request) finding.Fault {
	problem := "is not always completed" + c.lostAt[q].Phrase(" before the return at %s") +
		", so its buffer is never safe to reuse and Finalize fails; keep it, and call Wait on every path"
	switch {
	case q.Cancelled:
		problem = cancelled + ", so Finalize fails; call Wait after Cancel"
	case q.Tested:
		problem = "stays incomplete if Test says that it is not done, so Finalize fails; call Wait, or repeat Test until it is"
	}
	f := finding.Fault{Check: name, At: q.At, Keys: []*code.Place{q.At}, Message: fmt.Sprintf("the request from %s %s", q.Call.Name, problem)}
	if later := t.Hunches[q.Since.Hunches:]; len(later) > 0 && !later[0].Loop {
		f.Note(later[0].At, "one way from this condition misses the Wait")
	}
	return f
}
