package replay

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// checkShape refuses a collective whose own buffers and counts do not fit each other.
func (t *thread) checkShape(e *entry) {
	o, size := e.operation, int64(len(e.comm.members))
	if o.call.Typed || e.comm.opaque() {
		return
	}
	if !o.send.idle && !o.recv.idle && code.Disagree(o.send.Buffer, o.recv.Buffer) {
		t.refuse(o, fault{check: BufType, message: fmt.Sprintf(
			"%s sends elements of type %s and receives them as %s, so it fails with ErrType; use one type for both",
			o.call.Name, o.send.Elem, o.recv.Elem)})
	}
	sent, sentKnown := units(o.send.length, o.send.per)
	sentKnown = sentKnown && !o.send.idle
	room, roomKnown := o.recv.fixed()
	if o.call.Uneven {
		t.checkCounts(e, calls.SendCounts, sent, sentKnown, room, roomKnown)
		t.checkCounts(e, calls.RecvCounts, room, roomKnown, sent, sentKnown)
		return
	}
	need, isBlockwise := sent, true
	switch o.call.Kind {
	case calls.Gather, calls.Allgather:
		need *= size
	case calls.Scatter, calls.ReduceScatter:
		need /= size
	default:
		isBlockwise = false
	}
	switch splits := need < sent || o.call.Kind == calls.Alltoall; {
	case sentKnown && splits && sent%size != 0:
		t.misfit(o, "can't split its %d elements into %d equal blocks", sent, size)
	case sentKnown && roomKnown && room != need:
		t.misfit(o, "has a receive buffer of %d elements for a result of %d", room, need)
	case sentKnown || o.send.idle || o.recv.idle || o.recv.Shape != code.ShapeSlice || o.send.per != o.recv.per:
	case isBlockwise && size > 1 && same(o.send.length, o.recv.length):
		t.misfit(o, "has buffers of the same length, although one must hold a block for each rank")
	case !isBlockwise && (before(o.send.length, o.recv.length, 1) || before(o.recv.length, o.send.length, 1)):
		t.misfit(o, "has buffers of different lengths")
	}
}

// checkCounts compares counts with the buffer that they divide and with the rank's own block.
func (t *thread) checkCounts(e *entry, role calls.Role, whole int64, wholeKnown bool, own int64, ownKnown bool) {
	o, b := e.operation, e.send
	if role == calls.RecvCounts {
		b = e.recv
	}
	if !o.call.Has(role) || b.idle {
		return
	}
	counts, ok := t.elements(o.arg(role))
	if !ok || len(counts) == 0 && role == calls.RecvCounts && b.Shape != code.ShapeSlice {
		return
	}
	if len(counts) != len(e.comm.members) {
		t.misfit(o, "has %d counts for %d ranks", len(counts), len(e.comm.members))
		return
	}
	var total value
	for _, n := range counts {
		if total = add(total, n); n.kind == kInt && n.n < 0 {
			t.misfit(o, "has the count %d", n.n)
		}
	}
	if mine := counts[e.comm.index]; total.kind == kInt && wholeKnown && total.n != whole {
		t.misfit(o, "has counts that add up to %d for a buffer of %d elements", total.n, whole)
	} else if mine.kind == kInt && ownKnown && mine.n != own && o.call.Kind != calls.Alltoall {
		t.misfit(o, "has the count %d for rank %d, whose buffer has %d elements", mine.n, e.comm.index, own)
	}
}

func (t *thread) misfit(o *operation, format string, args ...any) {
	t.refuse(o, fault{check: Argument, anySize: true, message: fmt.Sprintf(
		"with %d ranks, %s %s, so it fails; make the lengths agree, or receive through a pointer to a slice",
		t.size, o.call.Name, fmt.Sprintf(format, args...))})
}
