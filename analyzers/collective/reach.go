package collective

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
)

// focus drops the later guesses that can't make up for the collectives which the sides go on to.
func (c *check) focus(a, b *side) {
	var next reach.Kinds
	for _, s := range [...]*side{a, b} {
		if len(s.entries) > 0 {
			next |= reach.KindsOf(s.entries[0].Call.Kind)
		}
	}
	a.dropRepeats(b)
	b.dropRepeats(a)
	a.dropDetours(b)
	b.dropDetours(a)
	for _, s := range [...]*side{a, b} {
		s.later = slices.DeleteFunc(slices.Clone(s.later), func(u trail.Turn) bool {
			return u.Hunch != nil && c.job.Decides(u.Hunch.At)&next == 0 || u.Guess != nil && c.job.Decides(u.Guess)&next == 0
		})
	}
}

// repeats reports whether a turn decides how often a loop with collectives runs.
func (c *check) repeats(u trail.Turn) bool {
	if !u.IsBranch || !u.At.Func.DecidesTrips(u.At.Block) {
		return false
	}
	loop := u.At.Loop()
	return c.job.Reaches(u.At.Func, u.At.Func.Blocks[loop.Header:loop.End+1])&reach.Collectives != 0
}

// dropRepeats drops the doubts that each trip of a loop raises, if the sides have parted on their own data over whether to leave it.
func (s *side) dropRepeats(other *side) {
	if !s.turn.IsBranch || !s.turn.At.Func.DecidesTrips(s.turn.At.Block) || !s.rank.Replay.Whole || !s.partsOnData(*other) {
		return
	}
	before := map[uint64]bool{}
	for _, u := range s.earlier {
		if u.Guess != nil && s.callIn(u.Guess) != nil && s.turn.At.Loop().Contains(s.callIn(u.Guess).Block) {
			before[u.Guess.Site] = true
		}
	}
	s.later = slices.DeleteFunc(slices.Clone(s.later), func(u trail.Turn) bool {
		return u.Guess != nil && before[u.Guess.Site] || u.Hunch != nil && u.Hunch.Murky && before[u.Hunch.Site]
	})
}

// dropDetours drops the guesses that the side has left behind on its way to a collective, if the other
// goes on to none. They could only have led to more.
func (s *side) dropDetours(other *side) {
	if len(s.entries) == 0 || len(other.entries) > 0 || !s.rank.Replay.Whole || s.entries[0].Guessed {
		return
	}
	s.later = slices.DeleteFunc(slices.Clone(s.later), func(u trail.Turn) bool {
		if u.Hunch == nil || u.Hunch.Murky {
			return false
		}
		at := s.entries[0].At
		for at != nil && at.Frame != u.Hunch.At.Frame {
			at = at.Caller
		}
		return at == nil
	})
}
