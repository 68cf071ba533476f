package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Mismatch is a collective that another rank meets with a different one, or never.
type Mismatch struct {
	Entry   *Entry
	Other   *Rank
	Against *Entry // nil if the other rank has none
	Drifted bool   // against is the same call, in an earlier round
}

// What two entries may disagree on.
const (
	OnCall   = "call"
	OnRoot   = "root"
	OnOp     = "op"
	OnTag    = "tag"
	OnPath   = "path"
	OnType   = "element type"
	OnLength = "length"
)

// Disagreement returns what the runtime is sure to find different in two entries of a round, or "".
func Disagreement(a, b *Entry) string {
	x, y := a.Call, b.Call
	switch {
	case x.Kind != y.Kind || x.Nonblocking != y.Nonblocking || x.Field != y.Field || x.Uneven != y.Uneven:
		return OnCall
	case a.Thread.Differ(a.Root, b.Root):
		return OnRoot
	case a.Thread.Differ(a.Op, b.Op):
		return OnOp
	case x.Kind.OnFile() && a.Thread.Differ(a.Label, b.Label):
		return OnPath
	case x.Kind == calls.WriteBlock && code.Disagree(a.Send.Buffer, b.Send.Buffer):
		return OnType
	case x.Kind.OnFile():
		return ""
	case a.Thread.Differ(a.Label, b.Label):
		return OnTag
	case code.Disagree(a.Block().Buffer, b.Block().Buffer) && !a.isEmpty() && !b.isEmpty():
		return OnType
	}
	m, mKnown := a.BlockLength()
	n, nKnown := b.BlockLength()
	if (mKnown && nKnown && m != n || a.ownLength() && b.ownLength() && a.Thread.Differ(a.Block().Length, b.Block().Length)) && !x.Uneven || x.Kind == calls.Bcast && (a.starves(b) || b.starves(a)) {
		return OnLength
	}
	return ""
}

// Block returns the buffer that every rank has.
func (e *Entry) Block() *Buffer {
	if e.Call.Kind == calls.Scatter {
		return e.Recv
	}
	return e.Send
}

// BlockLength returns a length that must be the same on all ranks, if it is known.
func (e *Entry) BlockLength() (int64, bool) {
	b := e.Block()
	if e.Call.Kind == calls.Scatter || e.Call.Kind == calls.Bcast && !e.isRoot() {
		return b.fixed()
	}
	return units(b.Length, b.per)
}

// ownLength reports whether a reduction's length follows from the rank's own data alone. A list
// that grows to a length which the ranks have just agreed on does not show that.
func (e *Entry) ownLength() bool {
	b := e.Block()
	if !e.Call.Has(calls.Op) || e.Call.Typed || b.per != 1 || !b.Length.IsOwn() || b.Length.Is(value.Agreed) && value.IsSummary(b.Length) {
		return false
	}
	if b.Length.Is(value.Travelled) && e.Comm.Owner.Talked { // the ranks may have agreed by messages
		return false
	}
	if e.index == 0 || e.round == nil {
		return true
	}
	last := e.Comm.rounds[e.index-1].entries[e.Comm.Index]
	op, _ := last.Op.P.(*reduction.Op)
	return !b.Length.Is(value.Agreed) || last.Call.Kind != calls.Bcast && last.Call.Kind != calls.Allgather && (op == nil || op.Name != "Max")
}

// isEmpty reports whether the rank's block has no elements, whose type then does not count.
func (e *Entry) isEmpty() bool {
	n, known := e.BlockLength()
	return known && n == 0
}

// drifted reports whether a call that another rank made in an earlier round got its data
// from some other call of this rank's. The runtime can't tell if the two look alike.
func (t Thread) drifted(first, e *Entry) bool {
	partner := first.round.entries[e.Comm.Index]
	return first.index < e.index && first.Comm.Member != e.Comm.Member && e.Call.Has(calls.Recv) &&
		partner != nil && partner.At.Stack() != e.At.Stack() && !keepsPace(first, partner)
}

// keepsPace reports whether e repeats, in a loop of its own with no counter, the very call that
// other makes elsewhere. So does a rank that has run out of work, until all have.
func keepsPace(e, other *Entry) bool {
	for at := e.At; at.Caller != nil && e.At.Site == other.At.Site; at = at.Caller {
		loop := &at.Func.Loops[at.Func.Blocks[at.Block].Loop]
		in := other.At
		for in != nil && (in.Func != at.Func || !loop.Contains(in.Block)) {
			in = in.Caller
		}
		if loop != &at.Func.Loops[0] && loop.Counter == nil && in == nil {
			return true
		}
	}
	return false
}

// findMismatch looks for a collective that a rank will never reach, once no rank can move.
func (j *Job) findMismatch() {
	for _, g := range j.groupList {
		i := slices.IndexFunc(g.rounds, func(round *round) bool { return !round.full() })
		if i < 0 {
			continue
		}
		entries := g.rounds[i].entries
		first := entries[slices.IndexFunc(entries, func(e *Entry) bool { return e != nil })]
		for k, m := range g.Members {
			switch {
			case entries[k] != nil:
			case m.Left():
				j.Mismatch = &Mismatch{Entry: first, Other: m.Owner}
				return
			case j.Mismatch == nil && m.Owner.BlockedOn() != nil:
				j.Mismatch = &Mismatch{Entry: first, Other: m.Owner}
			}
		}
	}
}

// starves reports whether e broadcasts a list of unknown length, for which the other rank has a nil slice.
func (e *Entry) starves(other *Entry) bool {
	return e.isRoot() && e.Send.Length.Kind == value.KindUnknown && (other.Recv.hasNoRoom() || !e.Send.Length.Is(value.Murky) && other.Recv.isBare())
}

// Guessed reports whether a doubtful guess has set what the two calls of a mismatch pass.
func (m *Mismatch) Guessed() bool {
	guessed := func(e *Entry) bool {
		b := e.Block()
		return e.Guessed || b.val.Is(value.Guessed|value.Murky) || b.Length.Is(value.Guessed|value.Murky)
	}
	return m.Against == nil || !m.Other.Replay.Whole && !m.Entry.starves(m.Against) && !m.Against.starves(m.Entry) || guessed(m.Entry) || guessed(m.Against)
}
