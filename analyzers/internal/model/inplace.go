package model

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// inPlace is the value of mpi.InPlace.
type inPlace struct{}

// resolveInPlace replaces InPlace, where it may stand, by the memory that it stands for.
func (t Thread) resolveInPlace(e *Entry) {
	kind := e.Call.Kind
	mayBeRoot := !e.Call.Has(calls.Root) || e.isRoot() || !value.AllInts(e.Root) || e.Comm.opaque()
	switch {
	case !mayBeRoot || kind == calls.Bcast:
	case kind == calls.Scatter && e.Recv.inPlace:
		e.Recv = &Buffer{Idle: true}
	case kind != calls.Scatter && e.Send.inPlace && !e.Recv.inPlace:
		send := *e.Recv
		if kind == calls.Gather || kind == calls.Allgather || send.Idle {
			send = t.ownBlock(e)
		} else if e.Call.Has(calls.SendCounts) {
			call := *e.Call
			call.Args[calls.SendCounts] = call.Args[calls.RecvCounts]
			e.RuntimeCall = &RuntimeCall{e.Invocation, &call}
		}
		e.Send, e.aliased = &send, true
	}
}

// ownBlock returns the rank's block of a gather's receive buffer.
func (t Thread) ownBlock(e *Entry) Buffer {
	b := *e.Recv
	unknown := Buffer{val: b.val}
	all, size, me := b.Span, len(e.Comm.Members), e.Comm.Index
	if b.Shape == code.ShapeResizable && b.At != nil {
		all = t.Slice(t.Peek(b.At))
	}
	if all == nil || b.Idle || b.View != nil || b.per != 1 || e.Comm.opaque() {
		return unknown
	}
	length := value.Binary(token.QUO, code.Int64, b.Length, value.Int(int64(size)))
	offset := value.Mul(length, value.Int(int64(me)))
	if e.Call.Uneven {
		counts, _ := t.Elements(e.Arg(calls.RecvCounts))
		if len(counts) != size {
			return unknown
		}
		length, offset = counts[me], value.Value{}
		for _, n := range counts[:me] {
			offset = value.Add(offset, n)
		}
	} else if value.AllInts(b.Length) && b.Length.N%int64(size) != 0 {
		t.misfit(e.Operation, Indivisible, b.Length.N, int64(size))
	}
	b.Shape, b.Length, b.Region = code.ShapeSlice, length, value.Region{Span: all.Window(offset, value.Add(offset, length))}
	b.Elem = b.Elem.Layout().Unit
	return b
}
