package interp

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func (t *Thread) noteGuess(c belief.Claim, f *belief.Fact, q Question, holds bool) {
	about := c.About
	first := f.Ranks&(1<<t.ID) == 0
	f.Ranks |= 1 << t.ID
	if about.Is(value.Murky) {
		t.note(trail.Turn{Doubt: true, Guess: t.Here()})
	}
	if h := t.hunchAbout[f]; h != nil {
		if !q.Loop && (!t.Whole || h.OnSize) { // the same guess leads the way again
			t.Frame.hunch = h
		}
		if t.RenewHunch(h); !t.Whole && h != t.Hunches[len(t.Hunches)-1] {
			t.Hunches, t.Frame.hunch = append(t.Hunches, h), h // it may still not fit the others
		}
	}
	if q.ofPeer && first {
		if t.NotePeerGuess(f); (holds != c.Negated) != q.Prefer {
			t.NoteSparse()
		}
	}
	if belief.IsFree(about) && !about.Is(value.Murky) || q.ofPeer && !t.Parted || !first && !q.Loop {
		return
	}
	h := &hunch.Hunch{
		Site: t.Frame.Site(), At: t.Here(), Fact: f, Holds: holds,
		Murky: about.Is(value.Murky), Loop: q.Loop, Agreed: q.agreed || about.Is(value.Agreed) && about.Why == nil,
		Heard: about.IsHeard(), OnSize: about.Is(value.FromRank), OnShare: c.OfRank && c.IsLess && about.Why == nil, Owns: c.OfRank && !c.IsLess && holds && !t.Whole,
		OnValue: q.onValue, OnFloats: c.IsFloat || c.About.Expr(token.LSS) != nil && c.About.Expr(token.LSS).Float, Why: about.Why, Guard: q.guard, Vague: value.IsSummary(about), Empty: c.IsOfZero(),
	}
	if about.IsTeams() {
		h.Why, h.Agreed, h.Team = nil, true, true
		if about.Why.Outside && t.Speculating == 0 { // teams that draw from one queue get no more than it holds, together
			t.NoteDoubt()
			t.Frame.guessed.Extend(t.Frame.join(), nil)
		}
	}
	h.Outside = h.Why != nil && h.Why.Outside && !about.Is(value.Travelled|value.Murky)
	if t.NoteHunch(h); t.partedAt > 0 && t.First == nil {
		t.First = h
	}
	if f := t.Frame; (h.Murky || h.Why != nil || !t.Whole && !h.Loop && !h.Guard) && t.Speculating == 0 {
		f.guessed.Extend(f.join(), nil)
		f.guessed.Blind = f.guessed.Blind || h.Murky && !h.Loop
		t.GuessedInGoroutine = t.GuessedInGoroutine || t.Spawn != nil
	}
	t.note(trail.Turn{Hunch: h})
	// A loop may end on any trip if a collective's result decides, whatever else was guessed.
	if first && !(h.Loop && h.Agreed) {
		t.Host.Guessing(t, h)
		t.KeepHunch(h)
		t.Hunches, t.hunchAbout[f], t.Frame.hunch = append(t.Hunches, h), h, h
	}
}

func (t *Thread) Now() hunch.Since {
	s := hunch.Since{Hunches: len(t.Hunches)}
	for f := t.Frame; f != nil && s.Under == nil; f = f.Parent {
		if f.hunch != nil && (!t.Whole || f.Guessing() || !t.HasPassed(f.hunch)) {
			s.Under = f.hunch
		}
	}
	return s
}

// Sure reports whether the rank's way from a moment to now is possible.
func (t *Thread) Sure(s hunch.Since, next ...*hunch.Hunch) bool {
	return hunch.Compatible(s.Under, append(slices.Clip(t.Hunches[s.Hunches:]), next...))
}

// SureBut is Sure without some of the hunches since the moment.
func (t *Thread) SureBut(s hunch.Since, ignored func(*hunch.Hunch) bool) bool {
	return hunch.Compatible(s.Under, slices.DeleteFunc(slices.Clone(t.Hunches[s.Hunches:]), ignored))
}

// HasPassed reports whether the two ways of the branch at which a hunch was made have met again.
func (t *Thread) HasPassed(h *hunch.Hunch) bool {
	f := t.Frame
	for f != nil && (f.Key != h.At.Frame || f.Func.Func != h.At.Func) {
		f = f.Parent
	}
	return h.At.IsBranch() && (f == nil || f.block >= f.Func.Blocks[h.At.Block].Join || f.block < f.Func.FirstDecidedBy(h.At.Block))
}

// UnguardedSince reports whether the place is in a frame that has not returned, and
// no call from there to here has made a hunch, which might be a test of a value's type.
func (t *Thread) UnguardedSince(at *code.Place) bool {
	f := t.Frame
	for f != nil && f.Key != at.Frame && f.hunch == nil {
		f = f.Parent
	}
	return f != nil && f.Key == at.Frame
}

// Certain reports whether the current call is reached, with its arguments, on no hunch
// but how often loops run and what collectives gave.
func (t *Thread) Certain() bool {
	for f := t.Frame; f != nil; f = f.Parent {
		if h := f.hunch; h != nil && (!h.Loop && !h.Agreed || h.Murky) && !t.isBehind(h) && (f == t.Frame || !t.isOption(h)) {
			return false
		}
	}
	return true
}

// isOption reports whether a hunch has only turned on the part of a program that the thread is in.
func (t *Thread) isOption(h *hunch.Hunch) bool {
	return t.Whole && h.Why == nil && !h.Murky && !h.OnValue && !h.OnSize && !t.HasPassed(h)
}

// isBehind reports whether a hunch has set neither the way to the current call nor its arguments.
func (t *Thread) isBehind(h *hunch.Hunch) bool {
	in := t.Frame.Instr()
	if !t.Whole || h.Why == nil && !h.Murky || !t.HasPassed(h) || t.Frame.Guessing() || in == nil || t.Frame.regs == nil {
		return false
	}
	return !t.Digest(0, t.getAll(in.Args)...).Is(value.Guessed)
}
