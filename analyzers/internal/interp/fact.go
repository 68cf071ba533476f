package interp

import (
	"go/token"
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Fact is what a run has guessed or assumed of one unknown. All ranks share it.
type Fact struct {
	Low, High int64
	not       []int64
	Ranks     uint64 // that have branched on it
}

// A claim says that an unknown equals a number, or is less than it. Floats,
// strings, bools and pointers are mapped to numbers.
type claim struct {
	about   value.Value
	isLess  bool
	isFloat bool
	n       int64
	negated bool
}

func claimOf(cond value.Value) claim {
	e, _ := cond.P.(*value.Expr)
	if e == nil || e.Op != token.EQL && e.Op != token.LSS || e.X.IsConstant() == e.Y.IsConstant() {
		return claim{about: cond, negated: true} // that it is not false
	}
	c := claim{about: e.X, isLess: e.Op == token.LSS, isFloat: e.Float}
	constant := e.Y
	if e.X.IsConstant() { // k < x is !(x < k+1)
		c.about, constant, c.negated = e.Y, e.X, true
	}
	switch {
	case constant.Kind == value.KindString && c.isLess:
		return claim{about: cond, negated: true}
	case constant.Kind == value.KindString:
		c.n = int64(constant.Hash() >> 2)
	case e.Float:
		c.n = int64(math.Float64bits(math.Abs(constant.Float())))
		if constant.Float() < 0 {
			c.n = -c.n
		}
	default:
		var offset int64
		c.about, offset = value.Linear(c.about)
		c.n = constant.N - offset
	}
	c.n += value.Bool(c.negated).N
	return c
}

func (r *Run) FactAbout(v value.Value) *Fact {
	f := r.facts[v.Hash()]
	if f == nil {
		f = &Fact{Low: math.MinInt64, High: math.MaxInt64}
		if v.Is(value.Natural) {
			f.Low = 0
		}
		if e := v.Expr(token.REM); e != nil && e.Y.Kind == value.KindInt && e.Y.N > 0 {
			f.Low, f.High = 0, e.Y.N-1
		}
		r.facts[v.Hash()] = f
	}
	return f
}

// implies returns the truth of c, before negation, if the fact settles it.
func (f *Fact) implies(c claim) (holds, known bool) {
	if c.isLess {
		return f.High < c.n, f.High < c.n || f.Low >= c.n
	}
	if c.n < f.Low || c.n > f.High || slices.Contains(f.not, c.n) {
		return false, true
	}
	return true, f.Low == f.High
}

func (f *Fact) learn(c claim, holds bool) {
	switch {
	case c.isLess && holds:
		f.High = c.n - 1
	case c.isLess:
		f.Low = c.n
	case holds:
		f.Low, f.High = c.n, c.n
	default:
		f.not = append(f.not, c.n)
	}
	for f.Low < f.High && slices.Contains(f.not, f.Low) {
		f.Low++
	}
	for f.Low < f.High && slices.Contains(f.not, f.High) {
		f.High--
	}
}

// boundOperands passes a bound on the greatest of the ranks' values, or the least, on to each of them.
func (r *Run) boundOperands(result value.Value, bound *Fact) {
	e := r.Extremes[result.Hash()]
	for _, v := range e.Operands {
		if f := r.FactAbout(v); e.IsMax {
			f.High = max(f.Low, min(f.High, bound.High))
		} else {
			f.Low = min(f.High, max(f.Low, bound.Low))
		}
	}
}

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

// reconcile ends the path if a guess that pins an unknown down contradicts an earlier one.
func (t *Thread) reconcile(cond value.Value, answer bool, f *Fact) {
	const maxRulings = 64
	if e, ok := cond.P.(*value.Expr); ok && (e.X.IsConstant() == e.Y.IsConstant() || e.X.P != nil) && len(t.rulings) < maxRulings {
		t.rulings = append(t.rulings, ruling{cond, answer})
	}
	if f.Low != f.High {
		return
	}
	for _, r := range t.rulings {
		if v := t.simplify(r.cond, false); v.Kind == value.KindInt && (v.N != 0) != r.answer {
			t.Aborted = true
			t.EndRun()
		}
	}
}

// Number returns as much of an integer as the run knows, or can guess from a choice.
func (t *Thread) Number(v value.Value) value.Value { return t.Known(t.pin(t.Settle(v))) }

// Known returns v as a constant if the run's facts leave it one value.
func (t *Thread) Known(v value.Value) value.Value {
	base, offset := value.Linear(v)
	if f := t.facts[base.Hash()]; base.Kind == value.KindUnknown && f != nil && f.Low == f.High {
		return value.Int(f.Low + offset).From(v).With(value.FromSetting) // picked, not computed
	}
	return v
}

// An Extremum is a result of Min or Max. What is learnt of it says something of its operands.
type Extremum struct {
	Operands []value.Value
	IsMax    bool
}

// possible reports whether nothing that the run knows rules a condition out.
func (r *Run) possible(cond value.Value) bool {
	if cond.Kind == value.KindInt {
		return cond.N != 0
	}
	c := claimOf(cond)
	holds, known := r.FactAbout(c.about).implies(c)
	return !known || holds != c.negated
}

// NotePart notes that the program adds v up over its processes, which says that each has its own.
func (r *Run) NotePart(v value.Value, why *value.Origin) {
	if v.Kind == value.KindUnknown && (v.Is(value.Murky) || v.Why == nil) {
		r.parts[v.Hash()] = why
	}
}

// ownPart returns a comparison of such a value as one that is known to differ between processes.
func (r *Run) ownPart(cond value.Value) value.Value {
	e, _ := cond.P.(*value.Expr)
	switch {
	case e == nil || len(r.parts) == 0:
	case e.Op == token.NOT:
		return value.Not(r.ownPart(e.X))
	case e.Op == token.LSS || e.Op == token.EQL:
		own := *e
		for _, operand := range [...]*value.Value{&own.X, &own.Y} {
			if why := r.parts[operand.Hash()]; why != nil && operand.Kind == value.KindUnknown {
				operand.Marks, operand.Why = operand.Marks&^value.Murky, why
				cond.Marks, cond.Why, cond.P = cond.Marks&^value.Murky, why, &own
			}
		}
	}
	return cond
}
