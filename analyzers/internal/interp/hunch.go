package interp

import (
	"cmp"
	"go/token"
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Hunch is a guess that replay can't be sure is possible, given the run's other guesses.
type Hunch struct {
	Site     uint64
	At       *code.Place
	Fact     *belief.Fact
	Holds    bool
	Why      *value.Origin // of the value that it is about
	Outside  bool          // this rank alone has the value, from beyond the program
	Vague    bool          // it is about a summary
	guard    bool          // the other way returns at once
	agreed   bool          // it is about the result of a collective
	team     bool          // of only some processes
	onValue  bool          // it has picked a case of a merged value, and no way through the code
	onSize   bool          // it is about something computed from the number of processes
	onShare  bool          // it is about whose share something that all processes know lies in
	OnFloats bool
	Empty    bool // it is about whether an integer is zero
	Murky    bool
	Loop     bool   // it decided whether a loop goes on
	peers    uint64 // with which it has led to messages
}

func (t *Thread) noteGuess(c belief.Claim, f *belief.Fact, q Question, holds bool) {
	about := c.About
	first := f.Ranks&(1<<t.ID) == 0
	f.Ranks |= 1 << t.ID
	if about.Is(value.Murky) {
		t.note(Turn{Doubt: true, Guess: t.Here()})
	}
	if h := t.hunchAbout[f]; h != nil {
		if !q.Loop && (!t.Whole || h.onSize) { // the same guess leads the way again
			t.Frame.hunch = h
		}
		if !slices.Contains(t.allHunches, h) { // it has outlived a meeting
			t.allHunches = append(t.allHunches, h)
		}
	}
	if q.ofPeer && first {
		t.peerGuesses = append(t.peerGuesses, f)
	}
	if isFree(about) && !about.Is(value.Murky) || q.ofPeer && !t.Parted || !first && !q.Loop {
		return
	}
	h := &Hunch{
		Site: t.Frame.Site(), At: t.Here(), Fact: f, Holds: holds,
		Murky: about.Is(value.Murky), Loop: q.Loop, agreed: q.agreed || about.Is(value.Agreed) && about.Why == nil,
		onSize: about.Is(value.FromRank), onShare: c.OfShare && about.Why == nil,
		onValue: q.onValue, OnFloats: c.IsFloat || c.About.Expr(token.LSS) != nil && c.About.Expr(token.LSS).Float, Why: about.Why, guard: q.guard, Vague: value.IsSummary(about), Empty: c.IsOfZero(),
	}
	if about.IsTeams() {
		h.Why, h.agreed, h.team = nil, true, true
	}
	h.Outside = h.Why != nil && h.Why.Outside && !about.Is(value.Travelled|value.Murky)
	if t.allHunches = append(t.allHunches, h); t.partedAt > 0 && t.parting == nil {
		t.parting = h
	}
	if f := t.Frame; (h.Murky || h.Why != nil || !t.Whole && !h.Loop && !h.guard) && t.Speculating == 0 {
		f.guessed.extend(f, nil)
		t.GuessedInGoroutine = t.GuessedInGoroutine || t.Spawn != nil
	}
	t.note(Turn{Hunch: h})
	// A loop may end on any trip if a collective's result decides, whatever else was guessed.
	if first && !(h.Loop && h.agreed) {
		t.Host.Guessing(t, h)
		t.Hunches, t.hunchAbout[f], t.Frame.hunch = append(t.Hunches, h), h, h
	}
}

// isBeyondShares reports whether the guesses put an item in no process's share. Its reader has
// most likely refused such an item, which replay forgets once that is in a list.
func (h *Hunch) isBeyondShares() bool {
	return h.onShare && (h.Fact.High < 0 || h.Fact.High == math.MaxInt64)
}

// isFree reports whether a guess about v can go either way: the user picks v, or it tests a random number.
func isFree(v value.Value) bool {
	isRandom := func(v value.Value) bool { return v.Is(value.Input) && v.Why != nil }
	e := v.Expr(token.LSS)
	return v.Is(value.Input) || e != nil && e.Float && (isRandom(e.X) || isRandom(e.Y))
}

// A moment in a rank's run, from which sure counts.
type Since struct {
	Hunches int
	Under   *Hunch // the last one made in a call that had not returned
}

func (t *Thread) Now() Since {
	s := Since{Hunches: len(t.Hunches)}
	for f := t.Frame; f != nil && s.Under == nil; f = f.Parent {
		if f.hunch != nil && (!t.Whole || f.Guessing() || !t.HasPassed(f.hunch)) {
			s.Under = f.hunch
		}
	}
	return s
}

// Sure reports whether the rank's way from a moment to now is possible. One
// hunch is; two may contradict each other in a way that replay can't see.
func (t *Thread) Sure(s Since, next ...*Hunch) bool {
	return isPossible(s.Under, append(slices.Clip(t.Hunches[s.Hunches:]), next...))
}

// SureBut is Sure without some of the hunches since the moment.
func (t *Thread) SureBut(s Since, ignored func(*Hunch) bool) bool {
	return isPossible(s.Under, slices.DeleteFunc(slices.Clone(t.Hunches[s.Hunches:]), ignored))
}

func isPossible(first *Hunch, later []*Hunch) bool {
	for _, h := range later {
		if first = cmp.Or(first, h); h.Site != first.Site || h.Murky || h.isBeyondShares() {
			return false
		}
	}
	return first == nil || !first.Murky
}

// HasPassed reports whether the two ways of the branch at which a hunch was made have met again.
func (t *Thread) HasPassed(h *Hunch) bool {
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
		if h := f.hunch; h != nil && (!h.Loop && !h.agreed || h.Murky) && !t.isBehind(h) && (f == t.Frame || !t.isOption(h)) {
			return false
		}
	}
	return true
}

// isOption reports whether a hunch has only turned on the part of a program that the thread is in.
func (t *Thread) isOption(h *Hunch) bool {
	return t.Whole && h.Why == nil && !h.Murky && !h.onValue && !h.onSize && !t.HasPassed(h)
}

// isBehind reports whether a hunch has set neither the way to the current call nor its arguments.
func (t *Thread) isBehind(h *Hunch) bool {
	in := t.Frame.Instr()
	if !t.Whole || h.Why == nil && !h.Murky || !t.HasPassed(h) || t.Frame.Guessing() || in == nil || t.Frame.regs == nil {
		return false
	}
	return !t.Digest(0, t.getAll(in.Args)...).Is(value.Guessed)
}
