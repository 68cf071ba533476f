package replay

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A round is one collective of a group, with each member's part in it.
type round struct {
	entries []*entry // by member
	arrived int
	result  *data // of a reduction or a gather
}

func (r *round) full() bool { return r.arrived == len(r.entries) }

// An entry is a rank's call of a collective.
type entry struct {
	*operation
	thread *thread
	round  *round // nil if replay does not match it
	index  int    // of the round
	moment uint64
	turns  int // that the rank had taken
	locked bool

	root, op, label value
	color, order    value
	data            data
	counts          []value // of what it sends to each member, if they are known
}

// A mismatch is a collective that another rank meets with a different one, or never.
type mismatch struct {
	entry   *entry
	other   *rank
	against *entry // nil if the other rank has none
	drifted bool   // against is the same call, in an earlier round
}

func (t *thread) collective(o *operation) value {
	t.collectives++
	e := t.newEntry(o)
	if t.halt != running {
		return value{}
	}
	q := &request{call: o.call, at: o.at, comm: o.comm, send: o.send, recv: o.recv, entry: e, done: true, blamed: o.refused}
	switch {
	case t.isMuted(o.at):
		t.mutedAt = len(t.log) + 1
		t.loosen()
	case o.refused || o.comm.alias:
		t.doubt()
		t.loosen()
	default:
		t.checkMapOrder(e)
		if t.checkOverlap(e, o.comm.member); !o.comm.opaque() && t.halt == running {
			t.arrive(e)
			q.done = false
		}
	}
	switch {
	case t.halt != running:
		return value{}
	case o.call.Nonblocking:
		return t.launch(q)
	}
	if t.waitFor(o.invocation, []*request{q}, false); t.halt != running {
		return value{}
	}
	result := t.complete(q)
	if o.call.Kind == calls.Agree {
		return result
	}
	return o.returns(result, value{}, value{})
}

// newEntry checks the arguments of a collective.
func (t *thread) newEntry(o *operation) *entry {
	e := &entry{operation: o, thread: t, moment: t.frame.moment(), locked: t.locks > 0, index: o.comm.posted}
	t.checkOpen(o)
	if o.call.Has(calls.Root) {
		e.root = t.checkRank(o, calls.Root, "root")
		e.setAsideBuffers()
	}
	e.label, e.color, e.order = t.settle(o.arg(calls.Label)), t.number(o.arg(calls.Color)), t.number(o.arg(calls.Order))
	if e.color.kind == kInt && e.color.n < 0 && e.color.n != calls.Undefined {
		t.badArgument(o, "has the color %d, so it fails with ErrArgument; pass Undefined to leave a rank out", e.color.n)
	}
	if o.call.Kind == calls.Exscan && o.comm.index == 0 && o.recv.isNil {
		o.recv.idle = true
	}
	t.checkBuffers(o)
	if o.call.Has(calls.Op) {
		e.op = t.settle(o.arg(calls.Op))
		t.checkOp(o, e.op)
	}
	t.checkShape(e)
	if o.call.Kind == calls.Bcast && e.isRoot() && o.send.object() != nil {
		// The root's buffer is only read, although replay stores the result there too.
		t.access(o.send.region, use{"passed to " + o.call.Name + " to send", false})
		o.recv.mayIdle = true
	} else {
		t.lend(o)
	}
	switch {
	case o.call.Kind == calls.Agree:
		e.data = single(not(equal(o.args[1], value{})))
	case !o.refused:
		e.data = t.read(o.send)
	}
	if o.call.Has(calls.SendCounts) && !o.send.idle {
		e.counts, _ = t.elements(o.arg(calls.SendCounts))
	}
	e.turns = len(t.turns)
	return e
}

func (e *entry) isRoot() bool { return !e.comm.opaque() && same(e.root, integer(int64(e.comm.index))) }

// setAsideBuffers marks the buffer that only the root uses, on the others.
func (e *entry) setAsideBuffers() {
	b := e.recv
	switch {
	case e.call.Kind == calls.Bcast && e.call.Typed && e.send.idle && e.recv.object() != nil:
		e.send = &buffer{typed: true, val: e.recv.val, region: e.recv.region, indirect: e.recv.at != nil}
		fallthrough
	case e.call.Kind == calls.Bcast:
		e.recv.mayIdle = e.root.kind != kInt || e.comm.opaque()
		return
	case e.call.Kind == calls.Scatter:
		b = e.send
	}
	if !e.isRoot() {
		b.mayIdle = e.root.kind != kInt || e.comm.opaque()
		b.idle = true
	}
}

// arrive adds the entry to its round.
func (t *thread) arrive(e *entry) {
	m := e.comm.member
	if m.posted++; e.index == len(m.rounds) {
		m.rounds = append(m.rounds, &round{entries: make([]*entry, len(m.members))})
	}
	e.round = m.rounds[e.index]
	t.log = append(t.log, e)
	t.idlePolls = 0
	for _, other := range e.round.entries {
		if other != nil && disagreement(other, e) != "" {
			t.mismatch = &mismatch{entry: other, other: t.rank, against: e}
			t.endRun()
			return
		}
	}
	if first := m.firstAt[e.moment]; first == nil {
		m.firstAt[e.moment] = e
	} else if t.drifted(first, e) {
		t.mismatch = &mismatch{entry: e, other: first.comm.owner, against: first, drifted: true}
		t.endRun()
		return
	}
	t.steps += len(m.members)
	e.round.entries[m.index] = e
	e.round.arrived++
}

// drifted reports whether a call that another rank made in an earlier round got its data
// from some other call of this rank's. The runtime can't tell if the two look alike.
func (t *thread) drifted(first, e *entry) bool {
	partner := first.round.entries[e.comm.index]
	return first.index < e.index && first.comm.member != e.comm.member && e.call.Has(calls.Recv) &&
		partner != nil && partner.at.stack() != e.at.stack()
}

// What two entries may disagree on.
const (
	onCall   = "call"
	onRoot   = "root"
	onOp     = "op"
	onTag    = "tag"
	onType   = "element type"
	onLength = "length"
)

// disagreement returns what the runtime is sure to find different in two entries of a round, or "".
func disagreement(a, b *entry) string {
	x, y := a.call, b.call
	switch {
	case x.Kind != y.Kind || x.Nonblocking != y.Nonblocking || x.Field != y.Field || x.Uneven != y.Uneven:
		return onCall
	case a.thread.differ(a.root, b.root):
		return onRoot
	case a.thread.differ(a.op, b.op):
		return onOp
	case a.thread.differ(a.label, b.label):
		return onTag
	case code.Disagree(a.block().Buffer, b.block().Buffer):
		return onType
	}
	m, mKnown := a.blockLength()
	n, nKnown := b.blockLength()
	if mKnown && nKnown && m != n && !x.Uneven {
		return onLength
	}
	return ""
}

// block returns the buffer that every rank has.
func (e *entry) block() *buffer {
	if e.call.Kind == calls.Scatter {
		return e.recv
	}
	return e.send
}

// blockLength returns a length that must be the same on all ranks, if it is known.
func (e *entry) blockLength() (int64, bool) {
	b := e.block()
	if e.call.Kind == calls.Scatter || e.call.Kind == calls.Bcast && !e.isRoot() {
		return b.fixed()
	}
	return units(b.length, b.per)
}

// differ reports whether two ranks' values can be taken to be different.
func (r *run) differ(x, y value) bool {
	switch {
	case x.hash() == y.hash() || x.is(murky) || y.is(murky):
		return false
	case x.kind != kUnknown && y.kind != kUnknown:
		return true
	case x.is(decoded) != y.is(decoded):
		return false
	}
	// Without an origin, unknowns differ only in how replay came by them.
	return (x.kind == kUnknown && x.why != nil || y.kind == kUnknown && y.why != nil) && r.canDiffer(x, y)
}

// findMismatch looks for a collective that a rank will never reach, once no rank can move.
func (r *run) findMismatch() {
	for _, g := range r.groupList {
		i := slices.IndexFunc(g.rounds, func(round *round) bool { return !round.full() })
		if i < 0 {
			continue
		}
		entries := g.rounds[i].entries
		first := entries[slices.IndexFunc(entries, func(e *entry) bool { return e != nil })]
		for j, m := range g.members {
			switch {
			case entries[j] != nil:
			case m.left():
				r.mismatch = &mismatch{entry: first, other: m.owner}
				return
			case r.mismatch == nil && m.owner.blockedOn() != nil:
				r.mismatch = &mismatch{entry: first, other: m.owner}
			}
		}
	}
}

func (t *thread) isMuted(at *place) bool {
	for ; at != nil && len(t.muted) > 0; at = at.caller {
		if t.muted[at.fn.blockKey(at.block)] {
			return true
		}
	}
	return false
}
