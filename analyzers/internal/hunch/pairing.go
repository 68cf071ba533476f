package hunch

import (
	"math/bits"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Two processes that guess on their own may contradict each other, and their messages then hang for no fault of the program's.

// Paired reports whether the run's hunches leave its messages paired as
// in a real run. Two ranks that guess on their own may know the same thing in
// different ways; one may guess about what it alone has read.
func (r *Record) Paired() bool { return r.PairedBut(func(*code.Place) bool { return false }) }

// PairedBut is Paired without the guesses at some places.
func (r *Record) PairedBut(ignored func(*code.Place) bool) bool {
	var loner uint64
	spoils := func(h *Hunch) bool {
		if h.Murky || h.isBeyondShares() || !r.whole && !h.Loop && !h.Guard {
			return true // a library's argument may be what tells the ranks apart
		}
		if h.Vague && h.Why == nil && !h.Loop && slices.ContainsFunc(r.open, func(other *Hunch) bool { return other.OnShare }) {
			return true // a search may have found the owner of what the other guess has put in a share
		}
		if bits.OnesCount64(h.Fact.Ranks) > 1 && !r.isOneSided(h) || h.Team || h.OnValue {
			return false
		}
		loner |= h.Fact.Ranks
		return !h.Outside || bits.OnesCount64(loner) > 1
	}
	doubted := r.doubted
	for _, h := range r.open {
		if ignored(h.At) {
			doubted = true
		} else if spoils(h) {
			return false
		}
	}
	return !r.peersMayDisagree() && (!doubted || !slices.ContainsFunc(r.followed, func(at *code.Place) bool { return !ignored(at) }))
}

// isOneSided reports whether some processes have guessed the same length for a loop only since they have like
// shares, and their peers, which run other code, know nothing of it.
func (r *Record) isOneSided(h *Hunch) bool {
	return h.Loop && h.Why != nil && bits.OnesCount64(h.Fact.Ranks) < r.plan.Size &&
		!slices.ContainsFunc(r.open, func(other *Hunch) bool { return other.Fact == h.Fact && other.At.Pos.Line != h.At.Pos.Line })
}

// OnlyEmptiness reports whether all that keeps messages from being paired is that
// processes have guessed whether something of their own is empty.
func (r *Record) OnlyEmptiness() bool {
	return r.whole && slices.ContainsFunc(r.open, (*Hunch).isOwn) &&
		!slices.ContainsFunc(r.open, func(h *Hunch) bool { return h.Murky || h.isOwn() && (!h.Empty || h.Loop) })
}

// OwnGuesses returns the hunches that processes have made on their own, if all are at one branch
// and nothing else keeps messages from being paired.
func (r *Record) OwnGuesses() (own []*Hunch) {
	for _, h := range r.open {
		if h.Murky || h.OnValue && h.Why != nil || h.isOwn() && own != nil && h.Site != own[0].Site {
			return nil
		}
		if h.isOwn() {
			own = append(own, h)
		}
	}
	if !r.whole || r.peersMayDisagree() {
		return nil
	}
	return own
}

// OneLeftEarly reports whether all that keeps messages from being paired is one test that no peer has a test to go
// with: of whether something of a process's own is empty, in no loop, or of its own floats or clock, to end a loop, or
// of anything that decides about several peers at once.
func (r *Record) OneLeftEarly() bool {
	own := r.OwnGuesses()
	if own == nil {
		return false
	}
	var ranks uint64
	severalPeers := false
	for _, h := range own {
		ranks, severalPeers = ranks|h.Fact.Ranks, severalPeers || bits.OnesCount64(h.Peers) > 1
	}
	first := own[0]
	fn, block := first.At.Func, &first.At.Func.Blocks[first.At.Block]
	if !first.Loop {
		// Two that compare what they have told each other may be sure to get opposite answers.
		return severalPeers || first.Empty && block.Loop == 0 && !(first.Heard && bits.OnesCount64(ranks) > 1)
	}
	// Any other loop may go over the peers, or serve them.
	return first.OnFloats || first.Why.What == value.OwnClock || fn.ComparesFloats(block) || fn.CountsToFloat(first.At.Loop()) || severalPeers && first.At.Loop().Counter == nil && bits.OnesCount64(ranks) == r.plan.Size
}

// Parting returns the guess about a process's own data that the plan has changed, if that is all
// that sets the run apart. It also reports whether the branch decides about messages with several peers.
func (r *Record) Parting() (h *Hunch, severalPeers bool) {
	h = r.First
	if h == nil || !r.whole || h.Murky || !h.isOwn() || len(r.plan.Choices) > 1+int(value.Bool(r.plan.Choices[plan.VagueData] != 0).N) || r.peersMayDisagree() {
		return nil, false
	}
	return h, slices.ContainsFunc(r.made, func(other *Hunch) bool { return other.Site == h.Site && bits.OnesCount64(other.Peers) > 1 })
}

// GuessedOwnWay reports whether some process has guessed about its own data in the function of a call, or in its caller.
func (r *Record) GuessedOwnWay(call *code.Place) bool {
	return slices.ContainsFunc(r.made, func(h *Hunch) bool {
		return (h.isOwn() || h.Murky) && (h.At.Func == call.Func || call.Caller != nil && h.At.Func == call.Caller.Func)
	})
}

// FollowsGuess reports whether a branch has followed from a doubtful guess since the processes were last in step.
func (r *Record) FollowsGuess() bool { return r.followed != nil }

// peersMayDisagree reports whether a process has guessed on its own whether it has a peer, in a run in which
// not all are peers of all. The lists that it has built from that outlive any meeting.
func (r *Record) peersMayDisagree() bool {
	return (r.sparse || r.plan.Parted) && slices.ContainsFunc(r.peerGuesses, func(f *belief.Fact) bool { return bits.OnesCount64(f.Ranks) == 1 })
}
