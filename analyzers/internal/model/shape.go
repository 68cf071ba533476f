package model

import (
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

func (t Thread) misfit(o *Operation, why Reason, got, want int64) {
	t.refuse(Refusal{Operation: o, Reason: why, Got: got, Want: want})
}
