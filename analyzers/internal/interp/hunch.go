package interp

import (
	"cmp"
	"go/token"
	"math/bits"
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
	if !first && !t.Whole && !q.Loop { // the same guess leads the way again
		if i := slices.IndexFunc(t.Hunches, func(h *Hunch) bool { return h.Fact == f }); i >= 0 {
			t.Frame.hunch = t.Hunches[i]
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
		onValue: q.onValue, OnFloats: c.IsFloat || c.About.Expr(token.LSS) != nil && c.About.Expr(token.LSS).Float, Why: about.Why, guard: q.guard, Vague: value.IsSummary(about), Empty: c.IsOfZero(),
	}
	if about.IsTeams() {
		h.Why, h.agreed, h.team = nil, true, true
	}
	h.Outside = h.Why != nil && h.Why.Outside && !about.Is(value.Travelled|value.Murky)
	t.allHunches = append(t.allHunches, h)
	if f := t.Frame; (h.Murky || h.Why != nil || !t.Whole && !h.Loop && !h.guard) && t.Speculating == 0 {
		f.guessed.extend(f, nil)
		t.GuessedInGoroutine = t.GuessedInGoroutine || t.Spawn != nil
	}
	t.note(Turn{Hunch: h})
	// A loop may end on any trip if a collective's result decides, whatever else was guessed.
	if first && !(h.Loop && h.agreed) {
		t.Host.Guessing(t, h)
		t.Hunches, t.Frame.hunch = append(t.Hunches, h), h
	}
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
	under   *Hunch // the last one made in a call that had not returned
}

func (t *Thread) Now() Since {
	s := Since{Hunches: len(t.Hunches)}
	for f := t.Frame; f != nil && s.under == nil; f = f.Parent {
		if f.hunch != nil && (!t.Whole || f.Guessing() || !t.HasPassed(f.hunch)) {
			s.under = f.hunch
		}
	}
	return s
}

// Sure reports whether the rank's way from a moment to now is possible. One
// hunch is; two may contradict each other in a way that replay can't see.
func (t *Thread) Sure(s Since, next ...*Hunch) bool {
	return isPossible(s.under, append(slices.Clip(t.Hunches[s.Hunches:]), next...))
}

// SureBut is Sure without some of the hunches since the moment.
func (t *Thread) SureBut(s Since, ignored func(*Hunch) bool) bool {
	return isPossible(s.under, slices.DeleteFunc(slices.Clone(t.Hunches[s.Hunches:]), ignored))
}

func isPossible(first *Hunch, later []*Hunch) bool {
	for _, h := range later {
		if first = cmp.Or(first, h); h.Site != first.Site || h.Murky {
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
		if h := f.hunch; h != nil && (!h.Loop && !h.agreed || h.Murky) && !t.isBehind(h) {
			return false
		}
	}
	return true
}

// isBehind reports whether a hunch has set neither the way to the current call nor its arguments.
func (t *Thread) isBehind(h *Hunch) bool {
	in := t.Frame.Instr()
	if !t.Whole || h.Why == nil && !h.Murky || !t.HasPassed(h) || t.Frame.Guessing() || in == nil || t.Frame.regs == nil {
		return false
	}
	return !t.Digest(0, t.getAll(in.Args)...).Is(value.Guessed)
}

// Paired reports whether the run's hunches leave its messages paired as
// in a real run. Two ranks that guess on their own may know the same thing in
// different ways; one may guess about what it alone has read.
func (r *Run) Paired() bool { return r.PairedBut(func(*code.Place) bool { return false }) }

// PairedBut is Paired without the guesses at some places.
func (r *Run) PairedBut(ignored func(*code.Place) bool) bool {
	var loner uint64
	spoils := func(h *Hunch) bool {
		if h.Murky || !r.Whole && !h.Loop && !h.guard {
			return true // a library's argument may be what tells the ranks apart
		}
		if bits.OnesCount64(h.Fact.Ranks) > 1 || h.team || h.onValue {
			return false
		}
		loner |= h.Fact.Ranks
		return !h.Outside || bits.OnesCount64(loner) > 1
	}
	doubted := r.doubted
	for _, h := range r.allHunches {
		if ignored(h.At) {
			doubted = true
		} else if spoils(h) {
			return false
		}
	}
	return !r.peersMayDisagree() && (!doubted || !slices.ContainsFunc(r.followed, func(at *code.Place) bool { return !ignored(at) }))
}

// Differ reports whether two ranks' values can be taken to be different.
func (r *Run) Differ(x, y value.Value) bool {
	switch {
	case x.Hash() == y.Hash() || x.Is(value.Murky) || y.Is(value.Murky) || value.MayAgree(x, y):
		return false
	case x.Kind != value.KindUnknown && y.Kind != value.KindUnknown:
		return true
	case value.MayEncode(x, y):
		return false
	}
	// Without an origin, unknowns differ only in how replay came by them.
	return (x.Kind == value.KindUnknown && x.Why != nil || y.Kind == value.KindUnknown && y.Why != nil) && r.CanDiffer(x, y)
}

// OnlyEmptiness reports whether all that keeps messages from being paired is that
// processes have guessed whether something of their own is empty.
func (r *Run) OnlyEmptiness() bool {
	return r.Whole && slices.ContainsFunc(r.allHunches, (*Hunch).isOwn) &&
		!slices.ContainsFunc(r.allHunches, func(h *Hunch) bool { return h.Murky || h.isOwn() && (!h.Empty || h.Loop) })
}

// OneLeftEarly reports whether all that keeps messages from being paired is one test that no peer has a test to go
// with: of whether something of a process's own is empty, in no loop, or of its own floats, to end a loop, or
// of anything that decides about several peers at once.
func (r *Run) OneLeftEarly() bool {
	var first *Hunch
	severalPeers := false
	for _, h := range r.allHunches {
		if h.Murky || h.onValue && h.Why != nil {
			return false
		}
		if h.isOwn() {
			if first = cmp.Or(first, h); h.Site != first.Site {
				return false
			}
			severalPeers = severalPeers || bits.OnesCount64(h.peers) > 1 && !h.Loop
		}
	}
	if first == nil || !r.Whole || r.peersMayDisagree() {
		return false
	}
	fn, block := first.At.Func, &first.At.Func.Blocks[first.At.Block]
	return severalPeers || first.Empty && !first.Loop && block.Loop == 0 || first.Loop && fn.ComparesFloats(block)
}

// NotePeer notes a message to or from another process.
func (t *Thread) NotePeer(id int) {
	if h := t.Now().under; h != nil && t.Frame.Guessing() {
		h.peers |= 1 << id
	}
}

// isOwn reports whether one process alone has made the hunch, and has gone its way by it.
func (h *Hunch) isOwn() bool {
	return h.Why != nil && !h.onValue && bits.OnesCount64(h.Fact.Ranks) == 1
}
