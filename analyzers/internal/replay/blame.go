package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A mismatch shows where ranks notice it, which may be long after its cause. So
// replay runs once more, notes each turn that the ranks take, and blames the last
// branch at which two of them parted while their collectives were still in step.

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

// blame reports a mismatch if it finds a cause for it, and says whether it did.
func (r *run) blame(m *mismatch) bool {
	a, b, parted := m.parting()
	x, y := m.entry, m.against
	if y != nil && x.moment == y.moment && !m.drifted {
		if !parted || !a.doubts() && !b.doubts() {
			r.reportMismatch(r.argumentsDiffer(x, y), x.at)
			return true
		}
		return false
	}
	if !parted || !r.convincing(a, b) {
		return false
	}
	// Both ways may start with the same collectives.
	x, y = a.exclusive(b), b.exclusive(a)
	for x != nil && y != nil && disagreement(x, y) == "" {
		a.entries, b.entries = a.entries[1:], b.entries[1:]
		x, y = a.exclusive(b), b.exclusive(a)
	}
	if x == nil && y != nil {
		a, b, x, y = b, a, y, nil
	}
	var f fault
	switch {
	case x == nil:
		if b.distanceToNext() < a.distanceToNext() {
			a, b = b, a
		}
		x = a.entries[0]
		at := cmp.Or(a.callIn(x.at), a.turn.at)
		if h := cmp.Or(a.guess(b), b.guess(a)); h != nil && h.outside {
			// The ranks would have met again, had one not turned off on its own.
			a.turn = turn{at: h.at, cond: value{why: h.why}, collectives: a.turn.collectives, isBranch: len(h.at.fn.Blocks[h.at.block].Succs) == 2}
			b.turn = a.turn
		}
		f = r.skipped(a, b, x, at)
	case y == nil:
		f = r.skipped(a, b, x, a.callIn(x.at))
	case disagreement(x, y) != onCall:
		f = r.argumentsDiffer(x, y)
	default:
		f = r.crossed(a, b, x, y)
	}
	f.keys = append(f.keys, a.turn.at)
	f.notes = append(a.cause(b), f.notes...)
	call := cmp.Or(a.callIn(x.at), x.at)
	if a.turn.collectives < a.rank.mutedAt || b.turn.collectives < b.rank.mutedAt {
		r.mute(call.fn, call.block) // these may be the partners of those muted just before
	} else {
		r.reportMismatch(f, call)
	}
	if at := a.turn.at; r.again && a.turn.isBranch {
		onA, onB := a.reached(), b.reached()
		for block := range onA {
			if onA[block] != onB[block] {
				r.mute(at.fn, int32(block))
			}
		}
	}
	return true
}

// reportMismatch reports f, and runs the plan again without the call, to see what lies beyond.
func (r *run) reportMismatch(f fault, call *place) {
	if f.check == Collective || r.paired() {
		r.report(f)
		r.mute(call.fn, call.block)
	}
}

func (r *run) mute(fn *function, block int32) {
	r.again = r.again || !r.muted[fn.blockKey(block)]
	r.muted[fn.blockKey(block)] = true
}

func (fn *function) blockKey(block int32) uint64 { return mix(fn.id, uint64(block)) }

func (s side) doubts() bool {
	return slices.ContainsFunc(s.later, func(u turn) bool { return u.doubt })
}

func (s side) wasCut() bool { return slices.ContainsFunc(s.later, func(u turn) bool { return u.cut }) }

// steady reports whether the rank would take the same turn on any trip of the loops around it.
func (s side) steady() bool {
	return !slices.ContainsFunc(s.later, func(u turn) bool {
		return u.at != nil && u.at.site == s.turn.at.site && (u.succ != s.turn.succ || u.cond.is(counting))
	})
}

// convincing reports whether two ranks can really part as they did, and go on as they did.
func (r *run) convincing(a, b side) bool {
	x, y := a.turn.cond, b.turn.cond
	if x.kind != kUnknown {
		x, y = y, x
	}
	switch {
	case a.doubts() || b.doubts() || x.is(murky) || y.is(murky):
		return false
	case x.kind == kUnknown && x.is(decoded) != y.is(decoded):
		return false // one may be what the other was encoded from
	case x.kind != kUnknown:
		// Skipped trips may have evened the count out, as when ranks take turns.
		if (a.wasCut() || b.wasCut()) && !(a.steady() && b.steady()) {
			return false
		}
	case x.why == nil && y.why == nil && (y.kind == kUnknown || isSummary(x)):
		return false // they differ only in how replay came by them
	case a.turn.isBranch && !r.canDiffer(x, y), a.catchesUp() || b.catchesUp():
		return false
	}
	// A later guess may have been wrong to skip the missing call, as when two ifs
	// together cover all ranks. Then the mismatch must show whichever way it goes.
	first, second := a.guess(b), b.guess(a)
	if first != nil && second != nil {
		return false
	}
	h := cmp.Or(first, second)
	if h == nil {
		return true
	}
	// One guess is possible if it is about the world outside, or is part of the condition that parts the ranks.
	isNested := !h.vague && (first != nil && a.leadsAloneTo(h.at, b) || second != nil && b.leadsAloneTo(h.at, a))
	if x.kind != kUnknown && (h.outside || isNested) && a.guessesOnlyAt(h.site) && b.guessesOnlyAt(h.site) {
		return true
	}
	key := mix(a.turn.at.site, h.site)
	r.evidence[key+uint64(boolean(h.holds).n)] = true
	return r.evidence[key] && r.evidence[key+1]
}

// catchesUp reports whether the side goes on to another loop of its own length, which may make up for the first.
func (s side) catchesUp() bool {
	at := s.turn.at
	return s.turn.isBranch && at.fn.decidesTrips(at.block) && slices.ContainsFunc(s.later, func(u turn) bool {
		return u.isBranch && u.cond.kind == kUnknown && u.cond.why != nil && u.at.fn.decidesTrips(u.at.block) && u.at.loop() != at.loop()
	})
}

// loop returns the loop that a branch enters or lies in.
func (p *place) loop() *code.Loop {
	block := &p.fn.Blocks[p.block]
	if len(block.Succs) == 2 && p.fn.entersLoop(block) {
		block = &p.fn.Blocks[block.Succs[0].To]
	}
	return &p.fn.Loops[block.Loop]
}

// isSummary reports whether a condition is about a value that replay has stopped following.
func isSummary(v value) bool {
	e, _ := v.p.(*expr)
	return v.is(summary) || e != nil && (e.x.is(summary) || e.y.is(summary))
}

// guess returns the side's first hunch that may contradict the turn at which the ranks parted.
func (s side) guess(other side) *hunch {
	for _, u := range s.later {
		h := u.hunch
		if h == nil || h.loop || h.site == s.turn.at.site {
			continue
		}
		if h.why != nil && slices.ContainsFunc(s.earlier, func(u turn) bool { return u.hunch != nil && u.hunch.site == h.site }) {
			continue // the next trip asks the same question of new data
		}
		if shared := h.fact.ranks&(1<<other.rank.id) != 0; !shared || !s.rank.entry.Whole {
			return h
		}
	}
	return nil
}

func (s side) guessesOnlyAt(site uint64) bool {
	return !slices.ContainsFunc(s.later, func(u turn) bool { return u.hunch != nil && !u.hunch.loop && u.hunch.site != site })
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

// why returns what the turn depends on, or nil.
func (s side) why(other side) *origin { return cmp.Or(s.turn.cond.why, other.turn.cond.why) }

func (s side) cause(other side) []note {
	subject := "this condition"
	if !s.turn.isBranch {
		subject = "what is called here"
	}
	why := s.why(other)
	if why == nil {
		return []note{{s.turn.at, subject + " differs between ranks"}}
	}
	notes := []note{{s.turn.at, subject + " depends on " + why.what}}
	if why.at.String() != s.turn.at.String() {
		notes = append(notes, note{why.at, "that comes from here"})
	}
	return notes
}

func (s side) because(other side) string {
	if why := s.why(other); why != nil {
		return fmt.Sprintf("%s depends on %s", s.turn.at, why.what)
	}
	return fmt.Sprintf("ranks go different ways at %s", s.turn.at)
}

// reaches starts a sentence about the call at a place, which leads to the entry.
func reaches(at *place, e *entry) string {
	callee := e.at
	for callee.caller != nil && callee.caller.frame != at.frame {
		callee = callee.caller
	}
	if at.frame == e.at.frame || callee.caller == nil || callee.caller.site != at.site {
		return e.call.Name + " is called"
	}
	return callee.fn.Label + " reaches " + e.call.Name
}

func (f *fault) noteEntry(from *place, e *entry) {
	if f.noteCalls(from, e.at); from.site != e.at.site {
		f.note(e.at, e.call.Name+" is called here")
	}
}

func (r *run) skipped(a, b side, e *entry, at *place) fault {
	f := fault{check: Collective, at: at, keys: []*place{at}}
	if a.turn.isBranch && a.turn.at.fn.decidesTrips(a.turn.at.block) {
		f.message = fmt.Sprintf("%s a different number of times on different ranks, since %s, so some hang or pair it with another collective; "+
			"agree on when the loop ends, with Allreduce or Bcast", reaches(at, e), a.because(b))
	} else {
		f.message = fmt.Sprintf("%s on only some ranks, since %s, so they hang or pair it with another collective; "+
			"call it on every rank, or on a communicator from Split", reaches(at, e), a.because(b))
	}
	f.noteEntry(at, e)
	if q := b.rank.blockedOn(); q != nil && q.entry != nil && q.comm.group != e.comm.group {
		f.note(q.at, fmt.Sprintf("rank %d waits here instead, on another communicator", b.rank.id))
	}
	return f
}

// decidesTrips reports whether the block's branch enters or ends a loop.
func (fn *function) decidesTrips(index int32) bool {
	block := &fn.Blocks[index]
	loop := &fn.Loops[block.Loop]
	return fn.entersLoop(block) || loop.Contains(block.Succs[0].To) != loop.Contains(block.Succs[1].To)
}

func (r *run) crossed(a, b side, x, y *entry) fault {
	at := a.callIn(x.at)
	f := fault{check: Collective, at: at, keys: []*place{at, b.callIn(y.at)}, message: fmt.Sprintf(
		"%s on some ranks where others call %s at %s, since %s, so the calls do not match; "+
			"call the same collectives in the same order on every rank", reaches(at, x), y.call.Name, y.at, a.because(b))}
	f.noteEntry(at, x)
	f.note(y.at, fmt.Sprintf("rank %d calls %s here", b.rank.id, y.call.Name))
	return f
}

func (r *run) argumentsDiffer(x, y *entry) fault {
	f := fault{check: Collective, at: x.at, keys: []*place{x.at, y.at}}
	what := disagreement(x, y)
	var values [2]string
	var why *origin
	for i, e := range []*entry{x, y} {
		var v value
		switch what {
		case onRoot:
			v, values[i] = e.root, describe(e.root, "0")
		case onOp:
			v, values[i] = e.op, describe(e.op, "none")
		case onTag:
			v, values[i] = e.label, describe(e.label, `""`)
		case onType:
			f.check, values[i] = BufType, e.block().Elem.String()
		case onLength:
			n, _ := e.blockLength()
			f.check, f.anySize, v, values[i] = Argument, true, e.block().length, strconv.FormatInt(n, 10)
		default:
			values[i] = e.call.Name
		}
		why = cmp.Or(why, v.why)
	}
	detail := ""
	if values[0] != "" && values[1] != "" {
		detail = fmt.Sprintf(" (%s on rank %d, %s on rank %d)", values[0], x.comm.owner.id, values[1], y.comm.owner.id)
	}
	f.message = fmt.Sprintf("ranks disagree on the %s of %s%s, so it fails; pass the same on every rank", what, x.call.Name, detail)
	if why != nil {
		f.note(why.at, fmt.Sprintf("the %s depends on %s", what, why.what))
	}
	if x.at.site != y.at.site {
		f.note(y.at, fmt.Sprintf("rank %d makes its call here", y.comm.owner.id))
	}
	return f
}

// describe returns a known value as users write it, or "".
func describe(v value, zero string) string {
	switch op, _ := v.p.(*reduction); {
	case op != nil:
		return op.name
	case v.isZero():
		return zero
	case v.kind == kInt:
		return strconv.FormatInt(v.n, 10)
	case v.kind == kString:
		return strconv.Quote(v.text())
	}
	return ""
}
