package engine

import (
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A loop is a run of calls of Test or Try for one thing, which have all found nothing.
// Reports show it as a wait.
type loop struct {
	target
	call        site.Call
	params      Params
	first, last time.Duration
	gap         time.Duration // the longest between two calls
}

// A target is what a loop waits for: an operation, or an envelope to probe for.
type target struct {
	order, context uint64
	peer, tag      int
}

func targetOf(op *Op) target {
	if op.Kind == Probe || op.Kind == Take {
		return target{context: op.Context, peer: op.Peer, tag: op.Tag}
	}
	return target{order: op.order}
}

const (
	maxLoops = 8                // a few say enough
	maxGap   = 10 * time.Second // between two calls of one loop
)

// notePoll records that a call has tested or tried op in vain.
func (e *Engine) notePoll(call *site.Call, op *Op) {
	t, want := now(), targetOf(op)
	for i := range e.loops {
		if l := &e.loops[i]; l.target == want && t-l.last <= maxGap {
			l.last, l.gap = t, max(l.gap, t-l.last)
			return
		}
	}
	e.loops = slices.DeleteFunc(e.loops, func(l loop) bool { return t-l.last > maxGap })
	if len(e.loops) < maxLoops {
		call.Locate()
		e.loops = append(e.loops, loop{target: want, call: *call, params: op.Params, first: t, last: t})
	}
}

// endLoop forgets the loop that waited for op, which is complete.
func (e *Engine) endLoop(op *Op) {
	want := targetOf(op)
	e.loops = slices.DeleteFunc(e.loops, func(l loop) bool { return l.target == want })
}

// polling returns a wait for each call whose loops are expected to go on.
func (e *Engine) polling() (waits []Wait) {
	for _, l := range e.loops {
		// A call that has blocked since is likely to be that goroutine's next. If not, it soon polls again.
		blockedSince := slices.ContainsFunc(e.parked, func(w *waiter) bool { return w.since > l.last })
		if l.last == l.first || now()-l.last > 2*l.gap+time.Second || blockedSince {
			continue
		}
		i := slices.IndexFunc(waits, func(w Wait) bool { return w.Call == l.call })
		if i < 0 {
			i, waits = len(waits), append(waits, Wait{Call: l.call, Polled: true})
		}
		waits[i].Age, waits[i].Ops = max(waits[i].Age, l.last-l.first), append(waits[i].Ops, OpState{Params: l.params})
	}
	return waits
}
