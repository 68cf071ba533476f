package interp

import (
	"math/bits"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Two processes that guess on their own may contradict each other, and their messages then hang for no fault of the program's.

// Paired reports whether the run's hunches leave its messages paired as
// in a real run. Two ranks that guess on their own may know the same thing in
// different ways; one may guess about what it alone has read.
func (r *Run) Paired() bool { return r.PairedBut(func(*code.Place) bool { return false }) }

// PairedBut is Paired without the guesses at some places.
func (r *Run) PairedBut(ignored func(*code.Place) bool) bool {
	var loner uint64
	spoils := func(h *Hunch) bool {
		if h.Murky || h.isBeyondShares() || !r.Whole && !h.Loop && !h.guard {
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

// OwnGuesses returns the hunches that processes have made on their own, if all are at one branch
// and nothing else keeps messages from being paired.
func (r *Run) OwnGuesses() (own []*Hunch) {
	for _, h := range r.allHunches {
		if h.Murky || h.onValue && h.Why != nil || h.isOwn() && own != nil && h.Site != own[0].Site {
			return nil
		}
		if h.isOwn() {
			own = append(own, h)
		}
	}
	if !r.Whole || r.peersMayDisagree() {
		return nil
	}
	return own
}

// OneLeftEarly reports whether all that keeps messages from being paired is one test that no peer has a test to go
// with: of whether something of a process's own is empty, in no loop, or of its own floats, to end a loop, or
// of anything that decides about several peers at once.
func (r *Run) OneLeftEarly() bool {
	own := r.OwnGuesses()
	if own == nil {
		return false
	}
	var ranks uint64
	severalPeers := false
	for _, h := range own {
		ranks, severalPeers = ranks|h.Fact.Ranks, severalPeers || bits.OnesCount64(h.peers) > 1
	}
	first := own[0]
	fn, block := first.At.Func, &first.At.Func.Blocks[first.At.Block]
	if !first.Loop {
		return severalPeers || first.Empty && block.Loop == 0
	}
	// Any other loop may go over the peers, or serve them.
	return first.OnFloats || fn.ComparesFloats(block) || severalPeers && first.At.Loop().Counter == nil && bits.OnesCount64(ranks) == r.Size
}

// Parting returns the guess about a process's own data that the plan has changed, if that is all
// that sets the run apart. It also reports whether the branch decides about messages with several peers.
func (r *Run) Parting() (h *Hunch, severalPeers bool) {
	h = r.parting
	if h == nil || !r.Whole || h.Murky || !h.isOwn() || len(r.Choices) > 1+int(value.Bool(r.vague).N) || r.peersMayDisagree() {
		return nil, false
	}
	return h, slices.ContainsFunc(r.Procs, func(k *Process) bool {
		return slices.ContainsFunc(k.Hunches, func(other *Hunch) bool { return other.Site == h.Site && bits.OnesCount64(other.peers) > 1 })
	})
}

// NotePeer notes a message to or from another process.
func (t *Thread) NotePeer(id int) {
	t.sparse = t.sparse || id == t.ID && t.peerGuesses != nil // a guess has taken it for another
	for f := t.Frame; f != nil && f.Guessing(); f = f.Parent {
		if f.hunch != nil && !t.HasPassed(f.hunch) {
			f.hunch.peers |= 1 << id
		}
	}
}

// isOwn reports whether one process alone has made the hunch, and has gone its way by it.
func (h *Hunch) isOwn() bool {
	return h.Why != nil && !h.onValue && bits.OnesCount64(h.Fact.Ranks) == 1
}

// GuessedOwnWay reports whether some process has guessed about its own data in the function of a call, or in its caller.
func (r *Run) GuessedOwnWay(call *code.Place) bool {
	return slices.ContainsFunc(r.Procs, func(k *Process) bool {
		return slices.ContainsFunc(k.Hunches, func(h *Hunch) bool {
			return (h.isOwn() || h.Murky) && (h.At.Func == call.Func || call.Caller != nil && h.At.Func == call.Caller.Func)
		})
	})
}

// FollowsGuess reports whether a branch has followed from a doubtful guess since the processes were last in step.
func (r *Run) FollowsGuess() bool { return r.followed != nil }
