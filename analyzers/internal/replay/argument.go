package replay

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A reduction is an Op.
type reduction struct {
	name string
	elem *typ // of one from NewOp
}

func newOp(c *invocation) value {
	op := &reduction{name: "from NewOp"}
	if len(c.typeArgs) == 1 {
		op.elem = c.typeArgs[0]
	}
	if c.args[0].kind != kString {
		return derive(saltPart, c.args[0])
	}
	op.name = fmt.Sprintf("%q", c.args[0].text())
	return handle(hashText(op.name), op)
}

// suits reports whether the op may work on the elements, as far as replay knows.
func (op *reduction) suits(b code.Buffer) bool {
	if b.Shape == code.ShapeBytes || b.Shape == code.ShapeBytesPointer {
		return false
	}
	if op.elem != nil {
		own := op.elem.Buffer()
		return own.Shape != code.ShapeValue || !code.Disagree(own, b)
	}
	switch num := b.Elem.Layout().Unit.Num; op.name {
	case "Sum", "Prod":
		return num.IsInt() || num.IsFloat() || num == code.Complex
	case "Min", "Max":
		return num.IsInt() || num.IsFloat()
	case "And", "Or":
		return num == code.Bool
	case "BitAnd", "BitOr", "BitXor":
		return num.IsInt()
	}
	return true
}

// refuse notes that the runtime would refuse the operation, and reports that if
// it is sure to happen and the code does not expect it.
func (t *thread) refuse(o *operation, f fault) {
	if !o.refused && (f.plain || t.certain()) && o.flags&code.ErrorExpected == 0 {
		if f.at == nil {
			f.at = o.at
		}
		f.keys = []*place{f.at}
		if f.anySize && !t.entry.Whole {
			t.provisional = append(t.provisional, provisional{fault: f})
		} else {
			t.report(f)
		}
	}
	o.refused = true
}

// badArgument refuses the operation, which is the subject of the message.
func (t *thread) badArgument(o *operation, format string, args ...any) {
	f := fault{check: Argument, message: o.call.Name + " " + fmt.Sprintf(format, args...)}
	f.anySize = o.cause != 0 || slices.ContainsFunc(o.args, func(v value) bool { return v.is(fromRank) }) || o.call.Has(calls.Root) && (o.send.isNil || o.recv.isNil)
	f.plain, f.cause = o.plain, o.cause
	t.refuse(o, f)
}

// isLiteral reports whether the source gives the argument in the role as a constant.
func (t *thread) isLiteral(o *operation, role calls.Role) bool {
	in := t.frame.instr()
	return in != nil && len(in.Args) == len(o.args)+1 && in.Args[o.call.Args[role]+1] < 0
}

// checkRank returns the rank in a role, and refuses one that is out of range.
func (t *thread) checkRank(o *operation, role calls.Role, what string) value {
	v := t.number(o.arg(role))
	size := int64(len(o.comm.members))
	if o.plain = t.isLiteral(o, role); !o.plain {
		o.cause = mix(o.at.fn.id, v.hash()) // one wrong neighbour serves several calls
		defer func() { o.cause = 0 }()
	}
	switch {
	case v.kind != kInt, v.n == calls.ProcNull && role != calls.Root, v.n == calls.AnySource && role == calls.Source:
	case v.n >= 0 && (v.n < size || o.comm.opaque()):
	case v.is(fromFlag) && (v.n >= 0 || len(t.choices) > 0 || o.arg(role).kind != kInt): // the user's mistake, not the program's
		t.die()
	case v.n == calls.AnySource:
		t.badArgument(o, "has AnySource as its %s, which only a receive may have, so it fails with ErrArgument; name one rank", what)
	case v.n < 0 && role == calls.Root:
		t.badArgument(o, "has the root %d, so it fails with ErrArgument; pass a rank from 0 to Size()-1", v.n)
	case v.n < 0:
		t.badArgument(o, "has the %s %d, so it fails with ErrArgument; pass a rank from 0 to Size()-1, or ProcNull for none", what, v.n)
	case v.is(fromRank) || t.entry.Whole && (t.checkedSize || t.midway):
		t.refuse(o, fault{check: Argument, anySize: true, cause: o.cause, message: fmt.Sprintf(
			"with %d ranks, %s has the %s %d on a communicator of size %d, so it fails with ErrArgument; keep it below Size()",
			t.size, o.call.Name, what, v.n, size)})
	default: // the program is meant for more ranks
		t.hintSize(v.n, false)
		t.die()
	}
	return v
}

func (t *thread) checkTag(o *operation, role calls.Role) value {
	v := t.number(o.arg(role))
	o.plain = t.isLiteral(o, role)
	switch {
	case v.kind != kInt, v.n >= 0 && v.n <= calls.MaxTag, v.n == calls.AnyTag && role == calls.RecvTag:
	case v.is(fromFlag):
		t.die()
	case v.n == calls.AnyTag:
		t.badArgument(o, "has AnyTag as the tag to send, which only a receive may have, so it fails with ErrArgument; pick a tag")
	default:
		t.badArgument(o, "has the tag %d, so it fails with ErrArgument; pass a tag from 0 to MaxTag", v.n)
	}
	return v
}

// checkBuffers refuses buffers that are nil, of a type that can't travel, or overlapping.
func (t *thread) checkBuffers(o *operation) {
	o.plain = false
	t.checkBuffer(o, o.recv, calls.Recv)
	t.checkBuffer(o, o.send, calls.Send)
	if o.send.idle || o.recv.idle || o.send.typed || o.call.Kind == calls.Bcast || !o.send.overlaps(o.recv.region) {
		return
	}
	if !o.call.Has(calls.Op) {
		t.badArgument(o, "has send and receive buffers that overlap, so it fails with ErrBuffer; give each its own memory")
	} else if o.send.startsApart(o.recv.region) {
		t.badArgument(o, "has send and receive buffers that overlap in part, so it fails with ErrBuffer; "+
			"give each its own memory, or pass the same for both")
	}
}

func (t *thread) checkBuffer(o *operation, b *buffer, role calls.Role) {
	if b.idle || b.typed {
		return
	}
	if b.isNil {
		t.badArgument(o, "has a nil %s buffer, so it fails with ErrBuffer; pass a slice or the address of a variable", role)
	}
	if b.box == nil {
		return
	}
	f := fault{check: BufType, message: code.Refusal(o.call, role, b.box.typ)}
	if f.message == "" {
		return
	}
	f.plain = b.box.at != nil && t.unguardedSince(b.box.at) && o.arg(role).arms() == 1
	// A wrapper that takes any is right; the call that passes it this type is not.
	for p := o.at.caller; p != nil && b.box.at != nil; p = p.caller {
		if p.frame == b.box.at.frame && p.pos.Line != 0 && p.fn == b.box.at.fn && p.block == b.box.at.block {
			f.at = p
			f.noteCalls(p, o.at)
			f.note(o.at, "it reaches "+o.call.Name+" here")
		}
	}
	if f.at == nil && b.box.at != nil && b.box.at.pos.Line != o.at.pos.Line {
		f.note(b.box.at, "the value comes from here")
	}
	t.refuse(o, f)
}

func (t *thread) checkOp(o *operation, v value) {
	elems := o.send.Buffer
	o.plain = o.arg(calls.Op).arms() == 1 && !v.isZero() && (o.send.box == nil || o.send.box.at != nil && t.unguardedSince(o.send.box.at))
	if op, ok := v.p.(*reduction); v.isZero() {
		t.badArgument(o, "has the zero Op, so it fails with ErrArgument; pass Sum, another built-in op, or one from NewOp")
	} else if ok && elems.Elem != nil && !op.suits(elems) {
		t.badArgument(o, "applies the op %s to elements of type %s, which it does not suit, so it fails with ErrArgument; "+
			"use an op for that type", op.name, elems.Elem)
	}
}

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
