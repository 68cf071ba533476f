package inflight

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

const mayOverwrite = "may still write to it"

// check compares each use of borrowed memory with the requests that have borrowed it.
type check struct {
	model.Deaf
	blamed map[*model.Request]*misuse
}

// A misuse is a use of a request's buffer, with the statement that waits too late for it once the run has come there.
type misuse struct{ use, wait *code.Place }

func (c *check) Started(*model.Job) { c.blamed = map[*model.Request]*misuse{} }

func (c *check) Completed(t model.Thread, q *model.Request) {
	if m := c.blamed[q]; m != nil && !q.Lost {
		m.wait = code.CommonCaller(t.Here(), m.use)
	}
}

func (c *check) Accessed(t model.Thread, r value.Region, u interp.Use) {
	t.Steps += 8 * r.Object().Watchers
	for _, q := range t.Pending {
		if q.Exchange != nil {
			t.Steps += len(q.Exchange.Transfers) / 4
		}
		for b, receiving := range q.Borrowed {
			// To copy a struct is not to use each field, as a method on its value shows.
			if (u.Writes || receiving) && !b.MayIdle && b.Overlaps(r) && (u.Writes || !r.Encloses(b.Region)) && c.blamed[q] == nil && stillFlying(t, q) {
				c.reportUse(t, q, b, r, u, receiving)
				return
			}
		}
	}
}

// Refused reports an exchange that is started again before its Wait.
func (c *check) Refused(t model.Thread, r model.Refusal) {
	if q := r.Earlier; r.Reason == model.StillRunning && stillFlying(t, q) && !r.Expected() {
		f := finding.Fault{Check: name, At: r.At, Keys: []*code.Place{q.At, r.At}, Message: fmt.Sprintf(
			"the exchange is still in flight from %s at %s, so %s fails with ErrBuffer; wait for that run first", q.Call.Name, q.At, r.Call.Name)}
		f.Note(q.At, startNote(q))
		f.NoteCalls(code.CommonCaller(r.At, q.At), r.At)
		t.Report(f)
	}
}

// stillFlying reports whether the request is sure to be using its buffers.
func stillFlying(t model.Thread, q *model.Request) bool {
	// An unknown peer may be ProcNull, and any guess since may have been a test for that.
	mayBeNull := q.Peer.Kind != value.KindInt && slices.ContainsFunc(t.Hunches[q.Since.Hunches:], func(h *hunch.Hunch) bool { return t.Whole || !h.Loop })
	return !q.Lost && !q.Refused && !mayBeNull && !t.Unsynced && t.SureOf(q.Since, reach.Completions)
}

func (c *check) reportUse(t model.Thread, q *model.Request, b *model.Buffer, r value.Region, u interp.Use, receiving bool) {
	if (!t.Probing || t.UnderIf) && !t.Effect() {
		return
	}
	harm := "may send the wrong data"
	switch {
	case receiving && u.Writes:
		harm = mayOverwrite
	case receiving:
		harm = "may not have filled it yet"
	}
	here := t.Here()
	m := &misuse{use: here}
	c.blamed[q] = m
	what, user := fmt.Sprintf("the buffer of %s at %s is %s before", q.Call.Name, q.At, u.Verb), q.Call.Name
	if q.Exchange != nil {
		x := q.Exchange.Transfers[slices.IndexFunc(q.Exchange.Transfers, func(x *model.Transfer) bool { return x.Memory() == b })]
		what, user = fmt.Sprintf("the buffer of %s at %s is %s between %s at %s and", x.Call.Name, x.At, u.Verb, q.Call.Name, q.At), "the exchange"
	}
	var maker *code.Place
	if u.Writes && here.InLoop && q.At.InLoop { // each trip may be meant to have its own
		maker = t.Maker(r.Object())
	}
	f := finding.Fault{Check: name, At: here, Keys: []*code.Place{q.At, here}, Hindsight: func() string {
		return fmt.Sprintf("%s its Wait%s, so %s %s; wait for the request first, or use other memory%s",
			what, m.wait.Phrase(" at %s"), user, harm, maker.Phrase(" than that from %s"))
	}}
	f.Plain = b.Runs == nil && (b.Span == nil || b.Span.Whole() || startsPlainly(b.Region) && startsPlainly(r))
	for _, other := range t.Pending {
		if other.Batch == q.Batch { // one Wait that comes too late is one mistake
			f.Keys = append(f.Keys, other.At)
		}
	}
	f.Note(q.At, startNote(q))
	f.NoteCalls(code.CommonCaller(here, q.At), here)
	t.Report(f)
}

// startsPlainly reports whether a region starts at its array's first element, whatever the settings.
func startsPlainly(r value.Region) bool {
	return r.Span != nil && r.Span.Offset.IsZero() && !r.Span.Offset.Is(value.Contagious)
}

func startNote(q *model.Request) string {
	if q.Exchange != nil {
		return "the exchange starts here"
	}
	return q.Call.Name + " starts here"
}
