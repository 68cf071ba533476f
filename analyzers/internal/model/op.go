package model

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Reduction is an Op.
type Reduction struct {
	Name string
	elem *code.Type // of one from NewOp
}

func newOp(c *RuntimeCall) value.Value {
	op := &Reduction{Name: "from NewOp"}
	if len(c.TypeArgs) == 1 {
		op.elem = c.TypeArgs[0]
	}
	if c.Args[0].Kind != value.KindString {
		return value.Derive(value.SaltPart, c.Args[0])
	}
	op.Name = fmt.Sprintf("%q", c.Args[0].Text())
	return value.Handle(ident.Text(op.Name), op)
}

// suits reports whether the op may work on the elements, as far as replay knows.
func (op *Reduction) suits(b code.Buffer) bool {
	if b.Shape == code.ShapeBytes || b.Shape == code.ShapeBytesPointer {
		return false
	}
	if op.elem != nil {
		own := op.elem.Buffer()
		return own.Shape != code.ShapeValue || !code.Disagree(own, b)
	}
	switch num := b.Elem.Layout().Unit.Num; op.Name {
	case "Sum", "Prod":
		return num.IsInt() || num.IsFloat() || num == code.Complex
	case "Min", "Max":
		return num.IsInt() || num.IsFloat()
	case "Replace", "NoOp":
		return false
	case "And", "Or":
		return num == code.Bool
	case "BitAnd", "BitOr", "BitXor":
		return num.IsInt()
	}
	return true
}

func (t Thread) checkOp(o *Operation, v value.Value) {
	if op, ok := v.P.(*Reduction); v.IsZero() || ok && o.Send.Elem != nil && !op.suits(o.Send.Buffer) {
		t.refuse(Refusal{Operation: o, Reason: BadOp, Value: v})
	}
}
