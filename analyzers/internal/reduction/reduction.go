// Package reduction computes what the runtime's ops make of the ranks' values.
package reduction

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// An Op is one of the runtime's, or one from NewOp.
type Op struct {
	Name string
	Elem *code.Type // of one from NewOp
}

// Suits reports whether the op may work on the elements, as far as replay knows.
func (op *Op) Suits(b code.Buffer) bool {
	if b.Shape == code.ShapeBytes || b.Shape == code.ShapeBytesPointer {
		return false
	}
	if op.Elem != nil {
		own := op.Elem.Buffer()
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

var arithmetic = map[string]token.Token{"Sum": token.ADD, "Prod": token.MUL, "BitAnd": token.AND, "BitOr": token.OR, "BitXor": token.XOR}

// Combine applies the op with a name to the ranks' values, part by part.
func Combine(t *interp.Thread, op string, vs []value.Value, id uint64) value.Value {
	t.Steps += len(vs)
	each := func(part func(value.Value) value.Value, salt int) value.Value {
		parts := make([]value.Value, len(vs))
		for i, v := range vs {
			parts[i] = part(v)
		}
		return Combine(t, op, parts, ident.Mix(id, uint64(salt)))
	}
	if s, ok := vs[0].P.(*value.Slice); ok {
		content := value.Unknown(id)
		if !t.HoldsRefs(s) && !slices.ContainsFunc(vs, func(v value.Value) bool { return v.Kind != value.KindSlice }) {
			content = each(func(v value.Value) value.Value { return t.Content(t.Slice(v)) }, -2)
		}
		return t.NewSlice(id, content, s.Length, s.Length).Value()
	}
	if i := slices.IndexFunc(vs, func(v value.Value) bool { return v.Kind == value.KindAggregate }); i >= 0 {
		out := &value.Aggregate{IsArray: vs[i].P.(*value.Aggregate).IsArray, Rest: each(value.Value.Rest, -1)}
		for _, v := range vs {
			for j := len(out.Elems); j < v.Parts(); j++ {
				out.Elems = append(out.Elems, each(func(v value.Value) value.Value { return v.Part(j) }, j))
			}
		}
		return value.Value{Kind: value.KindAggregate, P: out}
	}
	for i := range vs {
		vs[i] = t.Pinned(vs[i])
	}
	if v, ok := combineConstants(op, vs); ok {
		return v
	}
	if v, ok := countVotes(op, vs, id); ok {
		return v
	}
	v := value.Derive(ident.Text(op), vs...) // the same in all teams that have the same operands
	if op == "Min" || op == "Max" {
		t.Extremes[v.Hash()] = belief.Extremum{Operands: vs, IsMax: op == "Max"}
	}
	return v
}

func combineConstants(op string, vs []value.Value) (v value.Value, ok bool) {
	for i, next := range vs {
		switch {
		case !next.IsConstant():
			return v, false
		case op == "Min" || op == "And" || op == "Max" || op == "Or":
			v = value.Extreme(v, next, op == "Max" || op == "Or")
		case arithmetic[op] != 0:
			v = value.Binary(arithmetic[op], code.Other, v, next)
		default:
			return v, false
		}
		if i == 0 {
			v = next
		}
	}
	return v, true
}

// countVotes combines bools, and numbers that stand for them, so that the result
// stays tied to each rank's condition: if no rank failed, this one did not.
func countVotes(op string, vs []value.Value, id uint64) (value.Value, bool) {
	all := op == "And" || op == "Min" || op == "BitAnd"
	if !all && op != "Or" && op != "Max" && op != "BitOr" && op != "Sum" {
		return value.Value{}, false
	}
	outcome := value.Bool(all)
	for _, v := range slices.Backward(vs) {
		if op != "And" && op != "Or" && !isBit(v) || v.Is(value.Murky) {
			return value.Value{}, false
		}
		if all {
			outcome = value.And(v, outcome)
		} else {
			outcome = value.Or(v, outcome)
		}
	}
	if outcome.Why = nil; op == "Sum" {
		return value.Choice(outcome, value.Add(value.Unknown(id).With(value.Natural|value.Agreed), value.Int(1)), value.Value{}), true
	}
	return value.Choice(outcome.With(value.Agreed), value.Int(1), value.Value{}), true
}

// isBit reports whether v is sure to be 0 or 1.
func isBit(v value.Value) bool {
	if e := v.Expr(token.IF); e != nil {
		return isBit(e.Y) && isBit(e.Z)
	}
	return v.Kind == value.KindInt && (v.N == 0 || v.N == 1)
}
