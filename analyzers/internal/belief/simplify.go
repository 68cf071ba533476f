package belief

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Simplify puts into arithmetic on unknowns what the run knows of them. With a way
// to settle the choices among them, it does that too.
func (b *Book) Simplify(v value.Value, settle func(value.Value) value.Value) value.Value {
	return b.substitute(v, settle, 4)
}

func (b *Book) substitute(v value.Value, settle func(value.Value) value.Value, depth int) value.Value {
	e, _ := v.P.(*value.Expr)
	if e == nil || depth == 0 || e.Float || !e.Op.IsOperator() || e.Op == token.ELLIPSIS || e.Op == token.NOT {
		return v
	}
	operand := func(x value.Value) value.Value {
		if settle != nil {
			x = settle(x)
		}
		if k := b.Known(x); k.Kind == value.KindInt || x.Kind != value.KindUnknown {
			return k
		}
		return b.substitute(x, settle, depth-1)
	}
	*b.steps += 2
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

// Rule takes cond to have an answer, unless that pins an unknown down and so contradicts an earlier guess.
// The condition claims c, about the unknown that f describes.
func (b *Book) Rule(cond value.Value, c Claim, f *Fact, answer bool) (possible bool) {
	const maxRulings = 64
	before := *f
	if f.Learn(c, answer != c.Negated); f.Low == f.High && slices.ContainsFunc(b.rulings, func(r ruling) bool {
		v := b.Simplify(r.cond, nil)
		return v.Kind == value.KindInt && (v.N != 0) != r.answer
	}) {
		*f = before
		return false
	}
	b.BoundOperands(c.About, f)
	if e, ok := cond.P.(*value.Expr); ok && (e.X.IsConstant() == e.Y.IsConstant() || e.X.P != nil) && len(b.rulings) < maxRulings {
		b.rulings = append(b.rulings, ruling{cond, answer})
	}
	return true
}

// RuleOutReverse notes that a process has taken one unknown to be less than another, which its peer may test the other way round.
func (b *Book) RuleOutReverse(cond value.Value, process int) {
	e := cond.Expr(token.LSS)
	if e == nil || e.X.IsConstant() || e.Y.IsConstant() {
		return
	}
	num := code.Int64
	if e.Float {
		num = code.Float64
	}
	if reverse := value.Binary(token.LSS, num, e.Y, e.X); reverse.Expr(token.LSS) != nil && !value.Same(reverse, cond) {
		c := ClaimOf(reverse)
		if f := b.FactAbout(c.About); f.Ranks == 0 {
			f.Learn(c, c.Negated)
			f.Ranks = 1 << process
		}
	}
}
