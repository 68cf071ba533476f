package replay

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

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
