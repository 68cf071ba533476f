package replay

import (
	"fmt"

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
