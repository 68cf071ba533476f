package replay

import (
	"fmt"
	"slices"
)

// noteDropped finds the requests that are lost to the program, before one more
// hunch makes that uncertain.
func (t *thread) noteDropped(next *hunch) {
	var held map[any]bool
	for _, q := range t.pending {
		if q.lost || q.dropped || !t.sure(q.since) || t.sure(q.since, next) {
			continue
		}
		if held == nil {
			held = t.reachable()
		}
		q.dropped = !held[q]
	}
}

// findLeaks reports the pending requests, but for those that are still held for a caller.
func (t *thread) findLeaks(held map[any]bool) {
	if t.unsynced || !t.entry.Whole && slices.ContainsFunc(t.threads[1:], (*thread).live) {
		return
	}
	batch := -1
	for _, q := range t.pending {
		if q.lost || held[q] {
			t.awaited[q.at.site] = true
			continue
		}
		if !q.dropped && !t.sure(q.since) {
			t.suspect(q)
			continue
		}
		if q.batch != batch {
			batch, t.provisional = q.batch, append(t.provisional, provisional{t.leak(q), true})
			continue
		}
		// One missing WaitAll is one mistake.
		f := &t.provisional[len(t.provisional)-1].fault
		if !slices.ContainsFunc(f.keys, func(at *place) bool { return at.site == q.at.site }) {
			f.keys = append(f.keys, q.at)
			f.note(q.at, "the same goes for the request from this "+q.call.Name)
		}
	}
}

// suspect notes a request that is left pending on a path that may not be possible.
func (t *thread) suspect(q *request) {
	if !slices.ContainsFunc(t.suspects, func(p suspect) bool { return p.at.site == q.at.site }) {
		t.suspects = append(t.suspects, suspect{t.leak(q), t.run})
	}
}

// A suspect is a leak that counts if no run at all completes a request from its call.
type suspect struct {
	fault
	in *run
}

func (x *exploration) reportSuspects() {
	for _, s := range x.suspects {
		if !x.awaited[s.at.site] && !s.in.aborted && s.in.mismatch == nil {
			s.cause = x.function(x.entry.Func).id
			s.in.report(s.fault)
		}
	}
}

func (t *thread) leak(q *request) fault {
	problem := "is not always completed, so its buffer is never safe to reuse and Finalize fails; keep it, and call Wait on every path"
	switch {
	case q.cancelled:
		problem = "is cancelled but not completed, so Finalize fails; call Wait after Cancel"
	case q.tested:
		problem = "stays incomplete if Test says that it is not done, so Finalize fails; call Wait, or repeat Test until it is"
	}
	f := fault{check: Request, at: q.at, keys: []*place{q.at}, message: fmt.Sprintf("the request from %s %s", q.call.Name, problem)}
	if later := t.hunches[q.since.hunches:]; len(later) > 0 && !later[0].loop {
		f.note(later[0].at, "one way from this condition misses the Wait")
	}
	return f
}
