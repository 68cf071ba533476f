package model

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// checkCounts compares counts with the buffer that they divide and with the rank's own block.
func (t Thread) checkCounts(e *Entry, role calls.Role, whole int64, wholeKnown bool, own int64, ownKnown bool) {
	o, b := e.Operation, e.Send
	if role == calls.RecvCounts {
		b = e.Recv
	}
	if !o.Call.Has(role) || b.Idle {
		return
	}
	counts, ok := t.Elements(o.Arg(role))
	if !ok || len(counts) == 0 && role == calls.RecvCounts && b.Shape != code.ShapeSlice {
		return
	}
	if len(counts) != len(e.Comm.Members) {
		t.misfit(o, WrongCounts, int64(len(counts)), int64(len(e.Comm.Members)))
		return
	}
	var total value.Value
	for _, n := range counts {
		if total = value.Add(total, n); n.Kind == value.KindInt && n.N < 0 {
			t.misfit(o, NegativeCount, n.N, 0)
		}
	}
	if mine := counts[e.Comm.Index]; total.Kind == value.KindInt && wholeKnown && total.N != whole {
		t.misfit(o, WrongCountSum, total.N, whole)
	} else if _, ok := factor(b.Length, total); ok && b.Shape == code.ShapeSlice && b.per == 1 {
		t.misfit(o, CountsInRows, 0, 0)
	} else if mine.Kind == value.KindInt && ownKnown && mine.N != own && o.Call.Kind != calls.Alltoall {
		t.misfit(o, WrongOwnCount, mine.N, own)
	} else if role == calls.SendCounts && o.Call.Kind == calls.Alltoall && t.swapsCounts(o, total) {
		t.misfit(o, SwappedCounts, 0, 0)
	} else if role == calls.RecvCounts && o.Call.Kind == calls.Alltoall && t.repeatsCounts(o, total) {
		t.misfit(o, RepeatedCounts, 0, 0)
	}
}

// factor returns by how much n is a multiple of an unknown total, if that makes it more than the total.
func factor(n, total value.Value) (by value.Value, ok bool) {
	switch e := n.Expr(token.MUL); {
	case e == nil || total.Kind != value.KindUnknown:
		return by, false
	case value.Same(e.X, total):
		by = e.Y
	case value.Same(e.Y, total):
		by = e.X
	}
	return by, by.Kind == value.KindInt && by.N > 1 || by.Kind == value.KindUnknown && by.Why == nil
}

// swapsCounts reports whether the counts to send have come from other ranks, and add up to the
// receive buffer, while the counts to receive are the rank's own.
func (t Thread) swapsCounts(o *Operation, toSend value.Value) bool {
	if o.aliased || o.Recv.Shape != code.ShapeSlice || !value.Same(toSend, o.Recv.Length) || !toSend.Is(value.Travelled) {
		return false
	}
	counts, _ := t.Elements(o.Arg(calls.RecvCounts))
	var toReceive value.Value
	for _, n := range counts {
		toReceive = value.Add(toReceive, n)
	}
	return len(counts) > 0 && t.Differ(toSend, toReceive) && t.Differ(toSend, o.Send.Length)
}

// repeatsCounts reports whether the counts to receive are those to send, although other ranks' counts have sized the receive buffer.
func (t Thread) repeatsCounts(o *Operation, toReceive value.Value) bool {
	room := o.Recv.Length
	fromOthers := len(t.Log) > 0 && t.Log[len(t.Log)-1].Call.Kind == calls.Alltoall && room.Why != nil && room.Why.At == t.Log[len(t.Log)-1].At
	return !o.aliased && o.Recv.Shape == code.ShapeSlice && value.Same(o.Arg(calls.SendCounts), o.Arg(calls.RecvCounts)) && fromOthers && t.Differ(toReceive, room)
}

// checkBlocks refuses a collective with counts if a rank sends this one another number of elements than it expects.
// The counts of a nonblocking call may have changed by the time that it completes.
func (t Thread) checkBlocks(e *Entry) {
	if !e.Call.Uneven || e.Call.Typed || e.Call.Nonblocking || e.refused || !t.Whole || !t.Paired() {
		return
	}
	var counts []value.Value
	if e.Call.Has(calls.RecvCounts) {
		if counts, _ = t.Elements(e.Arg(calls.RecvCounts)); len(counts) != len(e.round.entries) {
			return
		}
	} else if e.Recv.Shape != code.ShapeSlice {
		return
	}
	for i, from := range e.round.entries {
		sent, known := from.sendsTo(e)
		expected := e.Recv.Length
		if counts != nil {
			expected = counts[i]
		}
		if known && from.Send.per == 1 && e.Recv.per == 1 && !from.Guessed && !e.Guessed && areUnequal(sent, expected) {
			r := Refusal{Operation: e.Operation, Reason: WrongBlock, Other: from.Operation}
			if value.AllInts(sent, expected) {
				r.Got, r.Want = sent.N, expected.N
			}
			t.refuse(r)
		}
	}
}

// sendsTo returns the length of the block that e has for another entry of its round.
func (e *Entry) sendsTo(other *Entry) (n value.Value, known bool) {
	switch {
	case e.Send.Idle || e.refused:
		return n, false
	case !e.Call.Has(calls.SendCounts):
		return e.Data.length, e.Send.Shape == code.ShapeSlice
	case len(e.counts) != len(e.Comm.Members):
		return n, false
	}
	return e.counts[other.Comm.Index], true
}

// areUnequal reports whether two lengths differ by a known amount, or by a known factor.
func areUnequal(x, y value.Value) bool {
	if x.Is(value.Guessed|value.Murky) || y.Is(value.Guessed|value.Murky) {
		return false
	}
	if d, ok := value.Distance(x, y); ok {
		return d != 0
	}
	by, ok := factor(x, y)
	if !ok {
		by, ok = factor(y, x)
	}
	return ok && by.Kind == value.KindInt
}
