package model

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func newOp(c *RuntimeCall) value.Value {
	op := &reduction.Op{Name: "from NewOp"}
	if len(c.TypeArgs) == 1 {
		op.Elem = c.TypeArgs[0]
	}
	if c.Args[0].Kind != value.KindString {
		return value.Derive(value.SaltPart, c.Args[0])
	}
	op.Name = fmt.Sprintf("%q", c.Args[0].Text())
	return value.Handle(ident.Text(op.Name), op)
}

func (t Thread) checkOp(o *Operation, v value.Value) {
	if op, ok := v.P.(*reduction.Op); v.IsZero() || ok && o.Send.Elem != nil && !op.Suits(o.Send.Buffer) {
		t.refuse(Refusal{Operation: o, Reason: BadOp, Value: v})
	}
}
