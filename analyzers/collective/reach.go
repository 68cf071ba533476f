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
