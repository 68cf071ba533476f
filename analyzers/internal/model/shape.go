package model

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// checkShape refuses a collective whose own buffers and counts do not fit each other.
func (t Thread) checkShape(e *Entry) {
	o, size := e.Operation, int64(len(e.Comm.Members))
	if o.Call.Typed || e.Comm.opaque() {
		return
	}
	sent, sentKnown := units(o.Send.Length, o.Send.per)
	sentKnown = sentKnown && !o.Send.Idle
	room, roomKnown := o.Recv.fixed()
	if !o.Send.Idle && !o.Recv.Idle && code.Disagree(o.Send.Buffer, o.Recv.Buffer) && !o.Send.isEmpty() && !(roomKnown && room == 0) {
		t.refuse(Refusal{Operation: o, Reason: TypesDiffer})
	}
	if o.Call.Uneven {
		t.checkCounts(e, calls.SendCounts, sent, sentKnown, room, roomKnown)
		t.checkCounts(e, calls.RecvCounts, room, roomKnown, sent, sentKnown)
		return
	}
	need, isBlockwise := sent, true
	switch o.Call.Kind {
	case calls.Gather, calls.Allgather:
		need *= size
	case calls.Scatter, calls.ReduceScatter:
		need /= size
	default:
		isBlockwise = false
	}
	switch splits := need < sent || o.Call.Kind == calls.Alltoall; {
	case sentKnown && splits && sent%size != 0:
		t.misfit(o, Indivisible, sent, size)
	case o.Call.Kind == calls.ReduceScatter && (o.aliased || value.Same(o.Send.Length, o.Recv.Length) && o.Send.Overlaps(o.Recv.Region)):
	case sentKnown && roomKnown && room != need:
		t.misfit(o, WrongRoom, room, need)
	case sentKnown || o.Send.Idle || o.Recv.Idle || o.Recv.Shape != code.ShapeSlice || o.Send.per != o.Recv.per:
	case isBlockwise && size > 1 && value.Same(o.Send.Length, o.Recv.Length):
		t.misfit(o, SameLengths, 0, 0)
	case !isBlockwise && (value.Before(o.Send.Length, o.Recv.Length, 1) || value.Before(o.Recv.Length, o.Send.Length, 1)):
		t.misfit(o, LengthsDiffer, 0, 0)
	}
}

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
	} else if n := b.Length.Expr(token.MUL); n != nil && b.Shape == code.ShapeSlice && b.per == 1 && (isMultiple(n.X, n.Y, total) || isMultiple(n.Y, n.X, total)) {
		t.misfit(o, CountsInRows, 0, 0)
	} else if mine.Kind == value.KindInt && ownKnown && mine.N != own && o.Call.Kind != calls.Alltoall {
		t.misfit(o, WrongOwnCount, mine.N, own)
	} else if role == calls.SendCounts && o.Call.Kind == calls.Alltoall && t.swapsCounts(o, total) {
		t.misfit(o, SwappedCounts, 0, 0)
	} else if role == calls.RecvCounts && o.Call.Kind == calls.Alltoall && t.repeatsCounts(o, total) {
		t.misfit(o, RepeatedCounts, 0, 0)
	}
}

// isMultiple reports whether the product of n and a factor is a multiple of an unknown total, and more than it.
func isMultiple(n, factor, total value.Value) bool {
	return total.Kind == value.KindUnknown && value.Same(n, total) && (factor.N > 1 && factor.Kind == value.KindInt || factor.Kind == value.KindUnknown && factor.Why == nil)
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

func (t Thread) misfit(o *Operation, why Reason, got, want int64) {
	t.refuse(Refusal{Operation: o, Reason: why, Got: got, Want: want})
}
