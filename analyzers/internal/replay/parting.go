package replay

import (
	"math"
	"slices"
)

// A turn is a branch that a rank took, a hunch, or a moment at which replay lost sight of something.
type turn struct {
	moment      uint64
	at          *place
	succ        int
	cond        value
	isBranch    bool // succ is a successor of the block, not a choice of function
	collectives int  // in the rank's log
	hunch       *hunch
	doubt       bool
	cut         bool // trips with collectives were skipped
}

func (t *thread) note(u turn) {
	// Once a run is known to hang, nothing that follows can put that in doubt.
	if t.tracing && t.speculating == 0 && (u.at != nil || !t.hung) {
		u.collectives = len(t.log)
		t.turns = append(t.turns, u)
	}
}

func (t *thread) doubt() { t.note(turn{doubt: true}) }

// took notes which way the thread goes at the current instruction.
func (t *thread) took(succ int, cond value) {
	if t.speculating > 0 {
		return
	}
	if cond.why.ordering() {
		t.steered = cond.why
	}
	f := t.frame
	isBranch := f.instr() == nil
	if isBranch && int(f.fn.Blocks[f.block].ErrSucc) == succ+1 {
		t.handled = true
	}
	if t.tracing {
		t.note(turn{moment: f.moment(), at: t.here(), succ: succ, cond: cond, isBranch: isBranch})
	}
}

// A side is what one of two ranks did after they parted.
type side struct {
	rank           *rank
	turn           turn
	earlier, later []turn
	entries        []*entry // on the group of the mismatch
}

// parting returns the two sides of the turn that is to blame.
func (m *mismatch) parting() (a, b side, found bool) {
	g := m.entry.comm.group
	a, b = side{rank: m.entry.comm.owner}, side{rank: m.other}
	aTurns, bTurns := a.rank.turns[:m.entry.turns], b.rank.turns
	if m.against != nil {
		bTurns = bTurns[:m.against.turns]
	}
	onB := map[uint64]int{}
	for i, u := range bTurns {
		if u.at != nil {
			onB[u.moment] = i
		}
	}
	aCounts, bCounts := a.rank.countOn(g), b.rank.countOn(g)
	for i, u := range slices.Backward(aTurns) {
		j, shared := onB[u.moment]
		if u.at != nil && shared && u.succ != bTurns[j].succ && aCounts[u.collectives] == bCounts[bTurns[j].collectives] {
			a.follow(aTurns, i, g)
			b.follow(bTurns, j, g)
			return a, b, true
		}
	}
	return a, b, false
}

// countOn returns, for each length of the rank's log, how many of those entries are on the group.
func (k *rank) countOn(g *group) []int {
	counts := []int{0}
	for i, e := range k.log {
		counts = append(counts, counts[i]+int(boolean(e.comm.group == g).n))
	}
	return counts
}

func (s *side) follow(turns []turn, at int, g *group) {
	s.earlier, s.turn, s.later = turns[:at], turns[at], turns[at+1:]
	for _, e := range s.rank.log[s.turn.collectives:] {
		if e.comm.group == g {
			s.entries = append(s.entries, e)
		}
	}
}

// callIn returns the call, in the frame of the turn, that leads to p, or nil.
func (s side) callIn(p *place) *place {
	for p != nil && (p.frame != s.turn.at.frame || p.fn != s.turn.at.fn) {
		p = p.caller
	}
	return p
}

// distanceToNext returns how many blocks lie between the turn and the side's next collective.
func (s side) distanceToNext() int32 {
	if len(s.entries) == 0 {
		return math.MaxInt32
	}
	call := s.callIn(s.entries[0].at)
	if call == nil || call.block < s.turn.at.block {
		return math.MaxInt32 - 1
	}
	return call.block - s.turn.at.block
}

// exclusive returns the side's next collective if the other's way leads past it.
func (s side) exclusive(other side) *entry {
	if len(s.entries) == 0 || !s.leadsAloneTo(s.entries[0].at, other) {
		return nil
	}
	return s.entries[0]
}

func (s side) leadsAloneTo(p *place, other side) bool {
	call := s.callIn(p)
	if call == nil || !s.turn.isBranch {
		return call != nil && call.site == s.turn.at.site
	}
	return !other.reached()[call.block]
}

// reached returns the blocks that the side's branch leads to without a further trip of a loop.
func (s side) reached() []bool {
	fn, from := s.turn.at.fn, s.turn.at.block
	reached := make([]bool, len(fn.Blocks))
	jump := func(from, to int32) {
		if to > from {
			reached[to] = true
			return
		}
		loop := &fn.Loops[fn.Blocks[to].Loop]
		for _, block := range fn.Blocks[loop.Header : loop.End+1] {
			for _, e := range block.Succs {
				reached[e.To] = reached[e.To] || e.To > loop.End
			}
		}
	}
	jump(from, fn.Blocks[from].Succs[s.turn.succ].To)
	for i := from + 1; int(i) < len(fn.Blocks); i++ {
		for _, e := range fn.Blocks[i].Succs {
			if reached[i] {
				jump(i, e.To)
			}
		}
	}
	return reached
}
