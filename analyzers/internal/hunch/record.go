package hunch

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
)

// A Record holds the hunches of one run.
type Record struct {
	// First is the first hunch since the plan's latest choice has parted the processes, or nil.
	First *Hunch

	plan        plan.Plan
	whole       bool           // the run is of a whole job
	made        []*Hunch       // each the first of its process about its fact
	open        []*Hunch       // since the processes were last in step
	followed    []*code.Place  // branches since then that have followed from a doubtful guess
	doubted     bool           // a hunch before that left messages unpaired
	sparse      bool           // some process is known to have nothing to do with another
	peerGuesses []*belief.Fact // of whether a process has anything to do with another
}

// NewRecord returns the record of a run that has yet to start.
func NewRecord(p plan.Plan, whole bool) *Record { return &Record{plan: p, whole: whole} }

// NoteHunch notes that a hunch bears on what the processes do until they are next in step.
func (r *Record) NoteHunch(h *Hunch) { r.open = append(r.open, h) }

// RenewHunch is NoteHunch for one that may have outlived a meeting.
func (r *Record) RenewHunch(h *Hunch) {
	if !slices.Contains(r.open, h) {
		r.NoteHunch(h)
	}
}

// KeepHunch notes a hunch for the rest of the run.
func (r *Record) KeepHunch(h *Hunch) { r.made = append(r.made, h) }

// NoteFollower notes a branch that follows from an earlier doubtful guess.
func (r *Record) NoteFollower(site uint64, at func() *code.Place) {
	if !slices.ContainsFunc(r.followed, func(at *code.Place) bool { return at.Site == site }) {
		r.followed = append(r.followed, at())
	}
}

// NotePeerGuess notes that a process has guessed whether it has anything to do with another.
func (r *Record) NotePeerGuess(f *belief.Fact) { r.peerGuesses = append(r.peerGuesses, f) }

// NoteSparse notes that not all processes are peers of all.
func (r *Record) NoteSparse() { r.sparse = true }

// NoteOwnPeer notes that a process talks to itself. A guess may have taken it for another.
func (r *Record) NoteOwnPeer() { r.sparse = r.sparse || r.peerGuesses != nil }

// NoteDoubt notes that the branches which follow from a guess may not fit what other processes do.
func (r *Record) NoteDoubt() { r.doubted = true }

// InStep notes that all processes have met, some of them at places that a doubtful guess has led to.
func (r *Record) InStep(guessed []*code.Place) {
	r.doubted = r.doubted || !r.Paired()
	r.open, r.followed = nil, guessed
}

// GuessesAboutCaller counts the branches at which the run has guessed what the caller of a library passes to all processes.
// A test for an early return is left out, and so is a loop that ends its function unless all loops count.
func (r *Record) GuessesAboutCaller(allLoops bool) int {
	if r.whole {
		return 0
	}
	sites := map[uint64]bool{}
	for _, h := range r.made {
		if h.Why == nil && (!h.Guard || h.Loop && allLoops) && !h.Agreed {
			sites[h.Site] = true
		}
	}
	return len(sites)
}
