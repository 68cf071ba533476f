package model

import (
	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A round is one collective of a group, with each member's part in it.
type round struct {
	entries []*Entry // by member
	arrived int
	result  *Data // of a reduction or a gather
}

func (r *round) full() bool { return r.arrived == len(r.entries) }

// An Entry is a rank's call of a collective.
type Entry struct {
	*Operation
	Thread  *interp.Thread
	round   *round // nil if replay does not match it
	index   int    // of the round
	Moment  uint64
	Turns   int  // that the rank had taken
	Guessed bool // a doubtful guess has led to it
	Singled bool // a guess, or the caller of a method in a library, may be what has made the rank the root
	Locked  bool
	clock   Clock

	RootSetAt       *code.Place // in a traced job
	Root, Op, Label value.Value
	color, order    value.Value
	Data            Data
	plan            *Exchange     // of NewExchange
	counts          []value.Value // of what it sends to each member, if they are known
}

func (t Thread) collective(o *Operation) value.Value {
	t.Meetings++
	e := t.newEntry(o)
	if t.Halt != interp.Running {
		return value.Value{}
	}
	q := &Request{Call: o.Call, At: o.At, Comm: o.Comm, Send: o.Send, Recv: o.Recv, Entry: e, done: true, Refused: o.refused}
	switch {
	case t.isMuted(o.At):
		t.MutedAt = len(t.Log) + 1
		t.Loosen("a collective before it does not pair")
	case o.refused || o.Comm.alias:
		t.Doubt()
		t.Loosen(unknownComm)
	default:
		for _, watcher := range t.observers {
			watcher.Entering(t, e)
		}
		if !o.Comm.opaque() && t.Halt == interp.Running {
			t.arrive(e)
			q.done = false
		}
	}
	switch {
	case o.Comm.opaque():
		t.account(o.At, unknownComm)
	case e.plan != nil:
	case len(o.Comm.Members) == 1: // no fault can show, so none is cleared
		t.reached(o.At, "")
	default:
		t.account(o.At, "")
	}
	switch {
	case t.Halt != interp.Running:
		return value.Value{}
	case o.Call.Nonblocking:
		return t.launch(q)
	}
	if t.waitFor(o.RuntimeCall, []*Request{q}, false); t.Halt != interp.Running {
		return value.Value{}
	}
	result := t.complete(q)
	if o.Call.Kind == calls.Agree {
		return result
	}
	return o.returns(result, value.Value{}, t.fileError(e))
}

// newEntry checks the arguments of a collective.
func (t Thread) newEntry(o *Operation) *Entry {
	e := &Entry{Operation: o, Thread: t.Thread, Moment: t.Frame.Moment(), Locked: t.Locks > 0, Guessed: t.Frame.Guessing(), index: o.Comm.posted}
	t.checkOpen(o)
	if o.Call.Has(calls.Root) {
		h := t.Now().Under
		e.Root, e.RootSetAt = t.checkRank(o, calls.Root), t.ArgumentSetAt(int(o.Call.Args[calls.Root]))
		e.Singled = e.Guessed && h != nil && !h.Loop && !h.Agreed && (h.Murky || h.Why != nil) || !t.Whole && e.isRoot() && t.Frame.Func.PtrRecv
		e.setAsideBuffers()
	}
	e.Label, e.color, e.order = t.Settle(o.Arg(calls.Label)), t.Number(o.Arg(calls.Color)), t.Number(o.Arg(calls.Order))
	if t.UseAsColor(e.color); e.color.Kind == value.KindInt && e.color.N < 0 && e.color.N != calls.Undefined {
		t.refuse(Refusal{Operation: o, Reason: BadColor, Value: e.color})
	}
	t.resolveInPlace(e)
	switch kind := o.Call.Kind; {
	case kind == calls.Exscan && !o.Call.Typed && o.Comm.Index == 0 && (o.Recv.IsNil || !o.Comm.opaque()):
		o.Recv.Idle = true
	case kind == calls.NewExchange:
		e.plan = t.plan(e)
	}
	t.checkBuffers(o)
	if o.Call.Has(calls.Op) {
		e.Op = t.Settle(o.Arg(calls.Op))
		t.checkOp(o, e.Op)
	}
	if t.checkShape(e); e.Block().Length.Kind != value.KindInt {
		t.unmeasured[o.At.Stack()] = true
	}
	if o.Call.Kind == calls.Bcast && e.isRoot() && o.Send.Object() != nil {
		// The root's buffer is only read, although replay stores the result there too.
		t.Access(o.Send.Region, interp.Use{Verb: "passed to " + o.Call.Name + " to send"})
		o.Recv.MayIdle = true
	} else {
		t.lend(o)
	}
	switch {
	case o.Call.Kind == calls.Agree:
		e.Data = single(value.Not(value.Equal(o.Args[1], value.Value{})))
	case !o.refused:
		e.Data = t.read(o.Send)
	}
	if o.Call.Has(calls.SendCounts) && !o.Send.Idle {
		e.counts, _ = t.Elements(o.Arg(calls.SendCounts))
	}
	e.Turns = len(t.Turns)
	return e
}

func (e *Entry) isRoot() bool {
	return !e.Comm.opaque() && value.Same(e.Root, value.Int(int64(e.Comm.Index)))
}

// setAsideBuffers marks the buffer that only the root uses, on the others.
func (e *Entry) setAsideBuffers() {
	b := e.Recv
	switch {
	case e.Call.Kind == calls.Bcast && e.Call.Typed && e.Send.Idle && e.Recv.Object() != nil:
		e.Send = &Buffer{typed: true, val: e.Recv.val, Region: e.Recv.Region, indirect: e.Recv.At != nil}
		fallthrough
	case e.Call.Kind == calls.Bcast:
		e.Recv.MayIdle = e.Root.Kind != value.KindInt || e.Comm.opaque()
		return
	case e.Call.Kind == calls.Scatter:
		b = e.Send
	}
	if !e.isRoot() {
		b.MayIdle = e.Root.Kind != value.KindInt || e.Comm.opaque()
		b.Idle = true
	}
}

// arrive adds the entry to its round.
func (t Thread) arrive(e *Entry) {
	m := e.Comm.Member
	if m.posted++; e.index == len(m.rounds) {
		m.rounds = append(m.rounds, &round{entries: make([]*Entry, len(m.Members))})
	}
	e.round = m.rounds[e.index]
	t.Log, e.clock = append(t.Log, e), t.publish()
	t.Met++
	t.IdlePolls = 0
	for _, other := range e.round.entries {
		if other != nil && Disagreement(other, e) != "" {
			t.Mismatch = &Mismatch{Entry: other, Other: t.Rank, Against: e}
			t.EndRun()
			return
		}
	}
	if first := m.firstAt[e.Moment]; first == nil {
		m.firstAt[e.Moment] = e
	} else if t.drifted(first, e) {
		t.Mismatch = &Mismatch{Entry: e, Other: first.Comm.Owner, Against: first, Drifted: true}
		t.EndRun()
		return
	}
	t.Steps += len(m.Members)
	e.round.entries[m.Index] = e
	if e.round.arrived++; e.round.full() && len(m.Members) == len(t.Ranks) {
		t.heal(e.round)
	}
}

func (t Thread) isMuted(at *code.Place) bool {
	for ; at != nil && len(t.muted) > 0; at = at.Caller {
		if t.muted[ident.Mix(at.Func.ID, uint64(at.Block))] {
			return true
		}
	}
	return false
}
