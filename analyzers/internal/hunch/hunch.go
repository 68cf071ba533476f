// Package hunch keeps the guesses of a run that may not be possible, and says what can be concluded in spite of them.
package hunch

import (
	"cmp"
	"math"
	"math/bits"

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
	Guard    bool          // the other way returns at once
	Heard    bool          // it is about something computed from a peer's message
	Agreed   bool          // it is about the result of a collective
	Team     bool          // of only some processes
	OnValue  bool          // it has picked a case of a merged value, and no way through the code
	OnSize   bool          // it is about something computed from the number of processes
	OnShare  bool          // it is about whose share something that all processes know lies in
	Owns     bool          // it takes an item of a library's to name this process, which at most one may
	OnFloats bool
	Empty    bool // it is about whether an integer is zero
	Murky    bool
	Loop     bool   // it decided whether a loop goes on
	Peers    uint64 // with which it has led to messages
}

// isBeyondShares reports whether the guesses put an item in no process's share. Its reader has
// most likely refused such an item, which replay forgets once that is in a list.
func (h *Hunch) isBeyondShares() bool {
	return h.OnShare && (h.Fact.High < 0 || h.Fact.High == math.MaxInt64)
}

// Since is a moment in a process's run, from which its hunches count.
type Since struct {
	Hunches int
	Under   *Hunch // the last one made in a call that had not returned
}

// Compatible reports whether the hunches can all hold. One can; two may contradict each other in a way that replay can't see.
func Compatible(first *Hunch, later []*Hunch) bool {
	for _, h := range later {
		if first = cmp.Or(first, h); h.Site != first.Site || h.Murky || h.isBeyondShares() || h.Owns && first.Owns && h.Fact != first.Fact {
			return false
		}
	}
	return first == nil || !first.Murky
}

// isOwn reports whether one process alone has made the hunch, and has gone its way by it.
func (h *Hunch) isOwn() bool {
	return h.Why != nil && !h.OnValue && bits.OnesCount64(h.Fact.Ranks) == 1
}
