package collective

import (
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A side is what one of two ranks did after they parted.
type side struct {
	rank           *model.Rank
	turn           trail.Turn
	earlier, later []trail.Turn
	entries        []*model.Entry // on the group of the mismatch
}

// parting returns the two sides of the turn that is to blame.
func parting(m *model.Mismatch) (a, b side, found bool) {
	g := m.Entry.Comm.Group
	a, b = side{rank: m.Entry.Comm.Owner}, side{rank: m.Other}
	aTurns, bTurns := a.rank.Proc.Turns[:m.Entry.Turns], b.rank.Proc.Turns
	if m.Against != nil {
		bTurns = bTurns[:m.Against.Turns]
	}
	onB := map[uint64]int{}
	for i, u := range bTurns {
		if u.At != nil {
			onB[u.Moment] = i
		}
	}
	aCounts, bCounts := countOn(a.rank, g), countOn(b.rank, g)
	for i, u := range slices.Backward(aTurns) {
		j, shared := onB[u.Moment]
		if u.At != nil && shared && u.Succ != bTurns[j].Succ && aCounts[u.Meetings] == bCounts[bTurns[j].Meetings] {
			a.follow(aTurns, i, g)
			b.follow(bTurns, j, g)
			return a, b, true
		}
	}
	return a, b, false
}

// countOn returns, for each length of the rank's log, how many of those entries are on the group.
func countOn(k *model.Rank, g *model.Group) []int {
	counts := []int{0}
	for i, e := range k.Log {
		counts = append(counts, counts[i]+int(value.Bool(e.Comm.Group == g).N))
	}
	return counts
}

func (s *side) follow(turns []trail.Turn, at int, g *model.Group) {
	s.earlier, s.turn, s.later = turns[:at], turns[at], turns[at+1:]
	for _, e := range s.rank.Log[s.turn.Meetings:] {
		if e.Comm.Group == g {
			s.entries = append(s.entries, e)
		}
	}
}

// callIn returns the call, in the frame of the turn, that leads to p, or nil.
func (s side) callIn(p *code.Place) *code.Place {
	for p != nil && (p.Frame != s.turn.At.Frame || p.Func != s.turn.At.Func) {
		p = p.Caller
	}
	return p
}

// wrapsAround is the distance to a collective in the next trip of a loop, or beyond the function.
const wrapsAround = math.MaxInt32 - 1

// distanceToNext returns how many blocks lie between the turn and the side's next collective.
func (s side) distanceToNext() int32 {
	if len(s.entries) == 0 {
		return math.MaxInt32
	}
	call := s.callIn(s.entries[0].At)
	if call == nil || call.Block < s.turn.At.Block {
		return wrapsAround
	}
	return call.Block - s.turn.At.Block
}

// exclusive returns the side's next collective if the other's way leads past it.
func (s side) exclusive(other side) *model.Entry {
	if len(s.entries) == 0 || !s.leadsAloneTo(s.entries[0].At, other) {
		return nil
	}
	return s.entries[0]
}

func (s side) leadsAloneTo(p *code.Place, other side) bool {
	call := s.callIn(p)
	if call == nil || !s.turn.IsBranch {
		return call != nil && call.Site == s.turn.At.Site
	}
	return !other.reached()[call.Block]
}

// reached returns the blocks that the side's branch leads to.
func (s side) reached() []bool { return s.turn.At.Func.ReachedFrom(s.turn.At.Block, s.turn.Succ) }
