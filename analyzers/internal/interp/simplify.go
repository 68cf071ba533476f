package interp

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// simplify puts into arithmetic on unknowns what the run knows of them. If it
// may guess, it also settles the choices among them.
func (t *Thread) simplify(v value.Value, mayGuess bool) value.Value {
	return t.substitute(v, mayGuess, 4)
}

func (t *Thread) substitute(v value.Value, mayGuess bool, depth int) value.Value {
	e, _ := v.P.(*value.Expr)
	if e == nil || depth == 0 || e.Float || !e.Op.IsOperator() || e.Op == token.ELLIPSIS || e.Op == token.NOT {
		return v
	}
	operand := func(x value.Value) value.Value {
		if mayGuess {
			x = t.Settle(x)
		}
		if k := t.Known(x); k.Kind == value.KindInt || x.Kind != value.KindUnknown {
			return k
		}
		return t.substitute(x, mayGuess, depth-1)
	}
	t.Steps += 2
	if e.X.Kind == value.KindString || e.Y.Kind == value.KindString || e.Op == token.EQL && e.Y.IsConstant() && e.X.P == nil {
		return v // facts cover this, for strings and pointers too
	}
	if x, y := operand(e.X), operand(e.Y); !value.Same(x, e.X) || !value.Same(y, e.Y) {
		return value.Binary(e.Op, code.Int64, x, y).From(v)
	}
	return v
}

// A ruling is a guess about more than one unknown.
type ruling struct {
	cond   value.Value
	answer bool
}

// learn takes cond to have an answer, unless that pins an unknown down and so contradicts an earlier guess.
// The condition claims c, about the unknown that f describes.
func (t *Thread) learn(cond value.Value, c belief.Claim, f *belief.Fact, answer bool) (possible bool) {
	const maxRulings = 64
	before := *f
	if f.Learn(c, answer != c.Negated); f.Low == f.High && slices.ContainsFunc(t.rulings, func(r ruling) bool {
		v := t.simplify(r.cond, false)
		return v.Kind == value.KindInt && (v.N != 0) != r.answer
	}) {
		*f = before
		return false
	}
	t.BoundOperands(c.About, f)
	if e, ok := cond.P.(*value.Expr); ok && (e.X.IsConstant() == e.Y.IsConstant() || e.X.P != nil) && len(t.rulings) < maxRulings {
		t.rulings = append(t.rulings, ruling{cond, answer})
	}
	return true
}

// Number returns as much of an integer as the run knows, or can guess from a choice.
func (t *Thread) Number(v value.Value) value.Value { return t.Known(t.pin(t.Settle(v))) }
