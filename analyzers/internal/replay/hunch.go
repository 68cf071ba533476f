package replay

import (
	"go/token"
	"math/bits"
	"slices"
)

// A hunch is a guess that replay can't be sure is possible, given the run's other guesses.
type hunch struct {
	site    uint64
	at      *place
	fact    *fact
	holds   bool
	why     *origin // of the value that it is about
	outside bool    // this rank alone has the value, from beyond the program
	vague   bool    // it is about a summary
	guard   bool    // the other way returns at once
	agreed  bool    // it is about the result of a collective
	murky   bool
	loop    bool // it decided whether a loop goes on
}

func (t *thread) noteGuess(about value, f *fact, q question, holds bool) {
	first := f.ranks&(1<<t.id) == 0
	f.ranks |= 1 << t.id
	if about.is(murky) {
		t.doubt()
	}
	if isFree(about) && !about.is(murky) || !first && !q.loop {
		return
	}
	h := &hunch{
		site: t.frame.site(), at: t.here(), fact: f, holds: holds,
		murky: about.is(murky), loop: q.loop, agreed: q.agreed || about.is(agreed) && about.why == nil,
		why: about.why, guard: q.guard, vague: isSummary(about),
	}
	h.outside = h.why != nil && h.why.outside && !about.is(travelled|murky)
	t.allHunches = append(t.allHunches, h)
	t.note(turn{hunch: h})
	// A loop may end on any trip if a collective's result decides, whatever else was guessed.
	if first && !(h.loop && h.agreed) {
		t.noteDropped(h)
		t.hunches, t.frame.hunch = append(t.hunches, h), h
	}
}

// isFree reports whether a guess about v can go either way: the user picks v, or it tests a random number.
func isFree(v value) bool {
	isRandom := func(v value) bool { return v.is(input) && v.why != nil }
	e := v.expr(token.LSS)
	return v.is(input) || e != nil && e.float && (isRandom(e.x) || isRandom(e.y))
}

// A moment in a rank's run, from which sure counts.
type since struct {
	hunches int
	under   *hunch // the last one made in a call that had not returned
}

func (t *thread) now() since {
	s := since{hunches: len(t.hunches)}
	for f := t.frame; f != nil && s.under == nil; f = f.parent {
		s.under = f.hunch
	}
	return s
}

// sure reports whether the rank's way from a moment to now is possible. One
// hunch is; two may contradict each other in a way that replay can't see.
func (t *thread) sure(s since, next ...*hunch) bool {
	first := s.under
	for _, h := range append(slices.Clip(t.hunches[s.hunches:]), next...) {
		if first == nil {
			first = h
		}
		if h.site != first.site || h.murky {
			return false
		}
	}
	return first == nil || !first.murky
}

// unguardedSince reports whether the place is in a frame that has not returned, and
// no call from there to here has made a hunch, which might be a test of a value's type.
func (t *thread) unguardedSince(at *place) bool {
	f := t.frame
	for f != nil && f.key != at.frame && f.hunch == nil {
		f = f.parent
	}
	return f != nil && f.key == at.frame
}

// certain reports whether the current call is reached, with its arguments, on no hunch
// but how often loops run and what collectives gave.
func (t *thread) certain() bool {
	for f := t.frame; f != nil; f = f.parent {
		if h := f.hunch; h != nil && (!h.loop && !h.agreed || h.murky) {
			return false
		}
	}
	return true
}

// paired reports whether the run's hunches leave its messages paired as
// in a real run. Two ranks that guess on their own may know the same thing in
// different ways; one may guess about what it alone has read.
func (r *run) paired() bool {
	var loner uint64
	return !slices.ContainsFunc(r.allHunches, func(h *hunch) bool {
		if h.murky || !r.entry.Whole && !h.loop && !h.guard {
			return true // a library's argument may be what tells the ranks apart
		}
		if bits.OnesCount64(h.fact.ranks) > 1 {
			return false
		}
		loner |= h.fact.ranks
		return !h.outside || bits.OnesCount64(loner) > 1
	})
}
