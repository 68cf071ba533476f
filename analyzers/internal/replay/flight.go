package replay

import (
	"fmt"
	"slices"
)

// A region is some memory: what is at an address, or what a slice shows.
type region struct {
	at   *ref
	span *slice
}

func (r region) object() *object {
	switch {
	case r.span != nil:
		return r.span.array.obj
	case r.at != nil:
		return r.at.obj
	}
	return nil
}

// An interval is the fields or elements that one step into an object selects.
type interval struct {
	low, high value
	isElem    bool
	whole     bool
	within    *slice // for an index: the slice that it must lie in
}

func spanOf(s *slice) interval {
	return interval{low: s.offset, high: add(s.offset, s.length), isElem: true, whole: s.whole()}
}

// path returns the steps from the object to the region.
func (r region) path() []interval {
	var steps []interval
	at := r.at
	if r.span != nil {
		steps, at = append(steps, spanOf(r.span)), r.span.array
	}
	for ; at.parent != nil; at = at.parent {
		steps = append(steps, interval{low: at.index, high: add(at.index, integer(1)), isElem: at.isElem, within: at.via})
	}
	slices.Reverse(steps)
	return steps
}

func before(x, y value, by int64) bool {
	d, ok := distance(x, y)
	return ok && d <= -by
}

func (a interval) empty() bool { return before(a.high, a.low, 0) }

func (a interval) contains(b interval) bool {
	if a.whole || before(a.low, b.low, 0) && before(b.high, a.high, 0) {
		return true
	}
	return b.within != nil && a.contains(spanOf(b.within))
}

// meets reports whether two intervals are sure to overlap, if neither is empty.
func (a interval) meets(b interval) bool {
	if a.empty() || b.empty() {
		return false
	}
	return a.contains(b) || b.contains(a) || same(a.low, b.low) || same(a.high, b.high) ||
		before(a.low, b.high, 1) && before(b.low, a.high, 1)
}

// overlaps reports whether two regions are sure to share memory.
func (r region) overlaps(other region) bool {
	o := r.object()
	if o == nil || o != other.object() || o.source == merged {
		return false
	}
	a, b := r.path(), other.path()
	for i := range max(len(a), len(b)) {
		switch {
		case i >= len(a) && b[i].empty(), i >= len(b) && a[i].empty():
			return false
		case i < len(a) && i < len(b) && !a[i].meets(b[i]):
			return false
		}
	}
	return true
}

// startsApart reports whether two slices of one array are sure to start at different elements.
func (r region) startsApart(other region) bool {
	if r.span == nil || other.span == nil || r.span.array.hash() != other.span.array.hash() {
		return false
	}
	d, ok := distance(r.span.offset, other.span.offset)
	return ok && d != 0
}

// encloses reports whether r is a struct of which other is only a field.
func (r region) encloses(other region) bool {
	inner := other.path()
	return slices.ContainsFunc(inner[min(len(inner), len(r.path())):], func(step interval) bool { return !step.isElem })
}

// A use is something that a program does with memory.
type use struct {
	verb   string
	writes bool
}

var (
	reading = use{"read", false}
	writing = use{"written", true}
)

// access checks a use of memory, and reports whether that is in flight.
func (t *thread) access(r region, u use) bool {
	o := r.object()
	if o == nil || len(o.flights) == 0 && o.freed == nil {
		return false
	}
	if o.freed != nil && (r.span == nil || !r.span.length.isZero()) {
		t.usedAfterFree(o)
	}
	t.steps += 8 * len(o.flights)
	for _, req := range o.flights {
		// To copy a struct is not to use each field, as a method on its value shows.
		receiving := req.recv.lent(r) && (u.writes || !r.encloses(req.recv.region))
		if (receiving || u.writes && req.send.lent(r)) && t.stillFlying(req) {
			t.usedInFlight(req, u, receiving)
			return true
		}
	}
	return false
}

// stillFlying reports whether the request is sure to be using its buffers.
func (t *thread) stillFlying(q *request) bool {
	// An unknown peer may be ProcNull, and any guess since may have been a test for that.
	mayBeNull := q.peer.kind != kInt && len(t.hunches) > q.since.hunches
	return !q.lost && !q.blamed && !mayBeNull && !t.unsynced && t.sure(q.since)
}

func (b *buffer) lent(r region) bool { return b != nil && !b.idle && !b.mayIdle && b.overlaps(r) }

func (t *thread) usedInFlight(req *request, u use, receiving bool) {
	if (!t.probing || t.underIf) && !t.effect() {
		return
	}
	req.blamed = true
	harm := "may send the wrong data"
	switch {
	case receiving && u.writes:
		harm = "may still write to it"
	case receiving:
		harm = "may not have filled it yet"
	}
	here := t.here()
	f := fault{check: InFlight, at: here, keys: []*place{req.at, here}, message: fmt.Sprintf(
		"the buffer of %s at %s is %s before its Wait, so %[1]s %[4]s; wait for the request first, or use other memory",
		req.call.Name, req.at, u.verb, harm)}
	for _, other := range t.pending {
		if other.batch == req.batch { // one Wait that comes too late is one mistake
			f.keys = append(f.keys, other.at)
		}
	}
	f.note(req.at, req.call.Name+" starts here")
	f.noteCalls(commonCaller(here, req.at), here)
	t.report(f)
}

// commonCaller returns the innermost of a and its callers whose frame also leads to b.
func commonCaller(a, b *place) *place {
	frames := map[uint64]bool{}
	for ; b != nil; b = b.caller {
		frames[b.frame] = true
	}
	for !frames[a.frame] && a.caller != nil {
		a = a.caller
	}
	return a
}

// release checks memory that the program gives up, with all that it points to,
// and reports whether some is in flight.
func (t *thread) release(v value, verb string) (inFlight bool) {
	u := use{verb, true}
	if v = v.unboxed(); len(t.pending) == 0 {
		return false
	}
	if s, ok := v.p.(*slice); ok && s.array.obj.source == made && !t.holdsRefs(s) {
		return t.access(region{span: s.window(value{}, s.capacity)}, u)
	}
	var objects []*object
	w := walker{t: t, limit: 4, visit: func(value) {}, enter: func(o *object) { objects = append(objects, o) }}
	w.walk(v)
	return slices.ContainsFunc(objects, func(o *object) bool { return t.access(region{at: &o.self}, u) })
}

// lend hands the operation's buffers to the runtime.
func (t *thread) lend(o *operation) {
	if !o.recv.idle {
		t.access(o.recv.region, use{"passed to " + o.call.Name + " to receive into", true})
	}
	if !o.send.idle {
		t.access(o.send.region, use{"passed to " + o.call.Name + " to send", false})
	}
}
