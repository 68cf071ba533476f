package replay

import (
	"go/token"
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A fact is what a run has guessed or assumed of one unknown. All ranks share it.
type fact struct {
	low, high int64
	not       []int64
	ranks     uint64 // that have branched on it
}

// A claim says that an unknown equals a number, or is less than it. Floats,
// strings, bools and pointers are mapped to numbers.
type claim struct {
	about   value
	isLess  bool
	n       int64
	negated bool
}

func claimOf(cond value) claim {
	e, _ := cond.p.(*expr)
	if e == nil || e.op != token.EQL && e.op != token.LSS || e.x.isConstant() == e.y.isConstant() {
		return claim{about: cond, negated: true} // that it is not false
	}
	c := claim{about: e.x, isLess: e.op == token.LSS}
	constant := e.y
	if e.x.isConstant() { // k < x is !(x < k+1)
		c.about, constant, c.negated = e.y, e.x, true
	}
	switch {
	case constant.kind == kString && c.isLess:
		return claim{about: cond, negated: true}
	case constant.kind == kString:
		c.n = int64(constant.hash() >> 2)
	case e.float:
		c.n = int64(math.Float64bits(math.Abs(constant.float())))
		if constant.float() < 0 {
			c.n = -c.n
		}
	default:
		var offset int64
		c.about, offset = linear(c.about)
		c.n = constant.n - offset
	}
	c.n += boolean(c.negated).n
	return c
}

func (r *run) factAbout(v value) *fact {
	f := r.facts[v.hash()]
	if f == nil {
		f = &fact{low: math.MinInt64, high: math.MaxInt64}
		if v.is(natural) {
			f.low = 0
		}
		if e := v.expr(token.REM); e != nil && e.y.kind == kInt && e.y.n > 0 {
			f.low, f.high = 0, e.y.n-1
		}
		r.facts[v.hash()] = f
	}
	return f
}

// implies returns the truth of c, before negation, if the fact settles it.
func (f *fact) implies(c claim) (holds, known bool) {
	if c.isLess {
		return f.high < c.n, f.high < c.n || f.low >= c.n
	}
	if c.n < f.low || c.n > f.high || slices.Contains(f.not, c.n) {
		return false, true
	}
	return true, f.low == f.high
}

func (f *fact) learn(c claim, holds bool) {
	switch {
	case c.isLess && holds:
		f.high = c.n - 1
	case c.isLess:
		f.low = c.n
	case holds:
		f.low, f.high = c.n, c.n
	default:
		f.not = append(f.not, c.n)
	}
	for f.low < f.high && slices.Contains(f.not, f.low) {
		f.low++
	}
	for f.low < f.high && slices.Contains(f.not, f.high) {
		f.high--
	}
}

// boundOperands passes a bound on the greatest of the ranks' values, or the least, on to each of them.
func (r *run) boundOperands(result value, bound *fact) {
	e := r.extremes[result.hash()]
	for _, v := range e.operands {
		if f := r.factAbout(v); e.isMax {
			f.high = max(f.low, min(f.high, bound.high))
		} else {
			f.low = min(f.high, max(f.low, bound.low))
		}
	}
}

// simplify puts into arithmetic on unknowns what the run knows of them. If it
// may guess, it also settles the choices among them.
func (t *thread) simplify(v value, mayGuess bool) value {
	return t.substitute(v, mayGuess, 4)
}

func (t *thread) substitute(v value, mayGuess bool, depth int) value {
	e, _ := v.p.(*expr)
	if e == nil || depth == 0 || e.float || !e.op.IsOperator() || e.op == token.ELLIPSIS || e.op == token.NOT {
		return v
	}
	operand := func(x value) value {
		if mayGuess {
			x = t.settle(x)
		}
		if k := t.known(x); k.kind == kInt || x.kind != kUnknown {
			return k
		}
		return t.substitute(x, mayGuess, depth-1)
	}
	t.steps += 2
	if e.x.kind == kString || e.y.kind == kString || e.op == token.EQL && e.y.isConstant() && e.x.p == nil {
		return v // facts cover this, for strings and pointers too
	}
	if x, y := operand(e.x), operand(e.y); !same(x, e.x) || !same(y, e.y) {
		return binary(e.op, code.Int64, x, y).from(v)
	}
	return v
}

// A ruling is a guess about more than one unknown.
type ruling struct {
	cond   value
	answer bool
}

// reconcile ends the path if a guess that pins an unknown down contradicts an earlier one.
func (t *thread) reconcile(cond value, answer bool, f *fact) {
	const maxRulings = 64
	if e, ok := cond.p.(*expr); ok && (e.x.isConstant() == e.y.isConstant() || e.x.p != nil) && len(t.rulings) < maxRulings {
		t.rulings = append(t.rulings, ruling{cond, answer})
	}
	if f.low != f.high {
		return
	}
	for _, r := range t.rulings {
		if v := t.simplify(r.cond, false); v.kind == kInt && (v.n != 0) != r.answer {
			t.aborted = true
			t.endRun()
		}
	}
}

// number returns as much of an integer as the run knows, or can guess from a choice.
func (t *thread) number(v value) value { return t.known(t.settle(v)) }

// known returns v as a constant if the run's facts leave it one value.
func (t *thread) known(v value) value {
	base, offset := linear(v)
	if f := t.facts[base.hash()]; base.kind == kUnknown && f != nil && f.low == f.high {
		return integer(f.low + offset).from(v).with(fromFlag) // picked, not computed
	}
	return v
}
