package replay

import (
	"cmp"
	"slices"
)

// A mismatch shows where ranks notice it, which may be long after its cause. So
// replay runs once more, notes each turn that the ranks take, and blames the last
// branch at which two of them parted while their collectives were still in step.

// blame reports a mismatch if it finds a cause for it, and says whether it did.
func (r *run) blame(m *mismatch) bool {
	a, b, parted := m.parting()
	x, y := m.entry, m.against
	if y != nil && x.moment == y.moment && !m.drifted {
		if !parted || !a.doubts() && !b.doubts() {
			r.reportMismatch(r.argumentsDiffer(x, y), x.at)
			return true
		}
		return false
	}
	if !parted || !r.convincing(a, b) {
		return false
	}
	f, call := r.explain(a, b)
	if a.turn.collectives < a.rank.mutedAt || b.turn.collectives < b.rank.mutedAt {
		r.mute(call.fn, call.block) // these may be the partners of those muted just before
	} else {
		r.reportMismatch(f, call)
	}
	if r.again && a.turn.isBranch {
		onA, onB := a.reached(), b.reached()
		for block := range onA {
			if onA[block] != onB[block] {
				r.mute(a.turn.at.fn, int32(block))
			}
		}
	}
	return true
}

// explain returns the fault of two ranks that have parted, and the call that is to blame.
func (r *run) explain(a, b side) (f fault, call *place) {
	// Both ways may start with the same collectives.
	x, y := a.exclusive(b), b.exclusive(a)
	for x != nil && y != nil && disagreement(x, y) == "" {
		a.entries, b.entries = a.entries[1:], b.entries[1:]
		x, y = a.exclusive(b), b.exclusive(a)
	}
	if x == nil && (y != nil || b.distanceToNext() < a.distanceToNext()) {
		a, b, x, y = b, a, y, nil
	}
	e := a.entries[0]
	call = a.callIn(e.at)
	at := cmp.Or(call, a.turn.at)
	if h := cmp.Or(a.guess(b), b.guess(a)); x == nil && h != nil && h.outside {
		// The ranks would have met again, had one not turned off on its own.
		a.turn = turn{at: h.at, cond: value{why: h.why}, isBranch: len(h.at.fn.Blocks[h.at.block].Succs) == 2}
		b.turn = a.turn
	}
	switch {
	case y == nil:
		f = r.skipped(a, b, e, at)
	case disagreement(x, y) != onCall:
		f = r.argumentsDiffer(x, y)
	default:
		f = r.crossed(a, b, x, y)
	}
	f.keys = append(f.keys, a.turn.at)
	f.notes = append(a.cause(b), f.notes...)
	return f, cmp.Or(call, e.at)
}

// reportMismatch reports f, and runs the plan again without the call, to see what lies beyond.
func (r *run) reportMismatch(f fault, call *place) {
	if f.check == Collective || r.paired() {
		r.report(f)
		r.mute(call.fn, call.block)
	}
}

func (r *run) mute(fn *function, block int32) {
	r.again = r.again || !r.muted[fn.blockKey(block)]
	r.muted[fn.blockKey(block)] = true
}

func (fn *function) blockKey(block int32) uint64 { return mix(fn.id, uint64(block)) }

func (s side) doubts() bool {
	return slices.ContainsFunc(s.later, func(u turn) bool { return u.doubt })
}

func (s side) wasCut() bool { return slices.ContainsFunc(s.later, func(u turn) bool { return u.cut }) }

// steady reports whether the rank would take the same turn on any trip of the loops around it.
func (s side) steady() bool {
	return !slices.ContainsFunc(s.later, func(u turn) bool {
		return u.at != nil && u.at.site == s.turn.at.site && (u.succ != s.turn.succ || u.cond.is(counting))
	})
}

// convincing reports whether two ranks can really part as they did, and go on as they did.
func (r *run) convincing(a, b side) bool {
	x, y := a.turn.cond, b.turn.cond
	if x.kind != kUnknown {
		x, y = y, x
	}
	switch {
	case a.doubts() || b.doubts() || x.is(murky) || y.is(murky):
		return false
	case x.kind == kUnknown && x.is(decoded) != y.is(decoded):
		return false // one may be what the other was encoded from
	case x.kind != kUnknown:
		// Skipped trips may have evened the count out, as when ranks take turns.
		if (a.wasCut() || b.wasCut()) && !(a.steady() && b.steady()) {
			return false
		}
	case x.why == nil && y.why == nil && (y.kind == kUnknown || isSummary(x)):
		return false // they differ only in how replay came by them
	case a.turn.isBranch && !r.canDiffer(x, y), a.catchesUp() || b.catchesUp():
		return false
	}
	// Each side has its own loop of the same collective, and replay has guessed how long one is.
	if x, y := a.exclusive(b), b.exclusive(a); x != nil && y != nil && disagreement(x, y) == "" && (a.guessesTrips(b) || b.guessesTrips(a)) {
		return false
	}
	// A later guess may have been wrong to skip the missing call, as when two ifs
	// together cover all ranks. Then the mismatch must show whichever way it goes.
	first, second := a.guess(b), b.guess(a)
	if first != nil && second != nil {
		return false
	}
	h := cmp.Or(first, second)
	if h == nil {
		return true
	}
	// One guess is possible if it is about the world outside, or is part of the condition that parts the ranks.
	isNested := !h.vague && (first != nil && a.leadsAloneTo(h.at, b) || second != nil && b.leadsAloneTo(h.at, a))
	if x.kind != kUnknown && (h.outside || isNested) && a.guessesOnlyAt(h.site) && b.guessesOnlyAt(h.site) {
		return true
	}
	key := mix(a.turn.at.site, h.site)
	r.evidence[key+uint64(boolean(h.holds).n)] = true
	return r.evidence[key] && r.evidence[key+1]
}

// catchesUp reports whether the side goes on to another loop of its own length, which may make up for the first.
func (s side) catchesUp() bool {
	at := s.turn.at
	return s.turn.isBranch && at.fn.decidesTrips(at.block) && slices.ContainsFunc(s.later, func(u turn) bool {
		return u.isBranch && u.cond.kind == kUnknown && u.cond.why != nil && u.at.fn.decidesTrips(u.at.block) && u.at.loop() != at.loop()
	})
}

// isSummary reports whether a condition is about a value that replay has stopped following.
func isSummary(v value) bool {
	e, _ := v.p.(*expr)
	return v.is(summary) || e != nil && (e.x.is(summary) || e.y.is(summary))
}

// guess returns the side's first hunch that may contradict the turn at which the ranks parted.
func (s side) guess(other side) *hunch {
	for _, u := range s.later {
		h := u.hunch
		if h == nil || h.loop || h.site == s.turn.at.site {
			continue
		}
		if h.why != nil && slices.ContainsFunc(s.earlier, func(u turn) bool { return u.hunch != nil && u.hunch.site == h.site }) {
			continue // the next trip asks the same question of new data
		}
		if shared := h.fact.ranks&(1<<other.rank.id) != 0; !shared || !s.rank.entry.Whole {
			return h
		}
	}
	return nil
}

func (s side) guessesTrips(other side) bool {
	return slices.ContainsFunc(s.later, func(u turn) bool {
		h := u.hunch
		return h != nil && h.loop && (h.vague || !h.outside) && h.fact.ranks&(1<<other.rank.id) == 0
	})
}

func (s side) guessesOnlyAt(site uint64) bool {
	return !slices.ContainsFunc(s.later, func(u turn) bool { return u.hunch != nil && !u.hunch.loop && u.hunch.site != site })
}
