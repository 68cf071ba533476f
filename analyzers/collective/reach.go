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
	c.dropRepeats(a, b)
	c.dropRepeats(b, a)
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

// dropRepeats drops the doubts that each trip of a loop raises, and that have left the ranks in step before. They can't make up
// for a rank that leaves the loop on its own data, nor for a kind of collective that they don't lead to.
func (c *check) dropRepeats(s, other *side) {
	if !s.turn.IsBranch || !s.rank.Replay.Whole {
		return
	}
	leaves := s.turn.At.Func.DecidesTrips(s.turn.At.Block) && s.partsOnData(*other)
	skipped := other.exclusive(*s)
	if !leaves && skipped == nil {
		return
	}
	before := map[uint64]bool{}
	for _, u := range s.earlier {
		if call := s.callIn(u.Guess); call != nil && s.turn.At.Loop().Contains(call.Block) {
			switch g := u.Guess; {
			case !g.IsBranch():
				before[g.Site] = true
			case leaves:
				before[g.Site] = g != call || !g.Func.DecidesTrips(g.Block) // the others may leave there
			default:
				before[g.Site] = c.job.Decides(g)&reach.KindsOf(skipped.Call.Kind) == 0
			}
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
