package belief

import (
	"go/token"
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Fact is what a run has guessed or assumed of one unknown. All ranks share it.
type Fact struct {
	Low, High int64
	not       []int64
	told      bool
	Ranks     uint64 // that have branched on it
	Site      uint64 // at which it was last narrowed by a guess
}

// A Claim says that an unknown equals a number, or is less than it. Floats,
// strings, bools and pointers are mapped to numbers.
type Claim struct {
	About   value.Value
	IsLess  bool
	IsFloat bool
	N       int64
	Negated bool
	OfRank  bool // the number is one that each process has computed from its rank
}

// ClaimOf returns what a condition says.
func ClaimOf(cond value.Value) Claim {
	e, _ := cond.P.(*value.Expr)
	if e == nil || e.Op != token.EQL && e.Op != token.LSS || e.X.IsConstant() == e.Y.IsConstant() {
		return Claim{About: cond, Negated: true} // that it is not false
	}
	c := Claim{About: e.X, IsLess: e.Op == token.LSS, IsFloat: e.Float}
	constant := e.Y
	if e.X.IsConstant() { // k < x is !(x < k+1)
		c.About, constant, c.Negated = e.Y, e.X, true
	}
	c.OfRank = constant.Is(value.FromRank) && constant.Why != nil
	switch {
	case constant.Kind == value.KindString && c.IsLess:
		return Claim{About: cond, Negated: true}
	case constant.Kind == value.KindString:
		c.N = int64(constant.Hash() >> 2)
	case e.Float:
		c.N = int64(math.Float64bits(math.Abs(constant.Float())))
		if constant.Float() < 0 {
			c.N = -c.N
		}
	default:
		var offset int64
		c.About, offset = value.Linear(c.About)
		c.N = constant.N - offset
	}
	c.N += value.Bool(c.Negated).N
	return c
}

// Implies returns the truth of c, before negation, if the fact settles it.
func (f *Fact) Implies(c Claim) (holds, known bool) {
	if c.IsLess {
		return f.High < c.N, f.High < c.N || f.Low >= c.N
	}
	if c.N < f.Low || c.N > f.High || slices.Contains(f.not, c.N) {
		return false, true
	}
	return true, f.Low == f.High
}

// Learn narrows the fact by the truth of c, before negation.
func (f *Fact) Learn(c Claim, holds bool) {
	switch {
	case c.IsLess && holds:
		f.High = c.N - 1
	case c.IsLess:
		f.Low = c.N
	case holds:
		f.Low, f.High = c.N, c.N
	default:
		f.not = append(f.not, c.N)
	}
	f.tighten()
}

// Confine narrows the fact to a range, unless that would leave no value.
func (f *Fact) Confine(low, high int64) {
	narrow := *f
	narrow.Low, narrow.High = max(f.Low, low), min(f.High, high)
	if narrow.tighten(); narrow.Low <= narrow.High && !slices.Contains(f.not, narrow.Low) {
		*f = narrow
	}
}

// tighten moves the bounds past the values that are ruled out.
func (f *Fact) tighten() {
	for f.Low < f.High && slices.Contains(f.not, f.Low) {
		f.Low++
	}
	for f.Low < f.High && slices.Contains(f.not, f.High) {
		f.High--
	}
}

// TakeForCount rules out negative values before a second test for zero, of a number that one rank has told another.
// One may ask "n > 0" where its peer asks "n == 0".
func (f *Fact) TakeForCount(c Claim) {
	f.told = f.told || c.About.IsHeard()
	if f.told && f.Ranks != 0 && c.IsOfZero() && f.Low < 0 && (f.High == 0 || f.High > 0 && slices.Contains(f.not, 0)) {
		f.Learn(Claim{IsLess: true}, false)
	}
}

// IsOfZero reports whether c, before negation, says that a count is zero.
func (c Claim) IsOfZero() bool { return !c.IsFloat && (c.N == 0 && !c.IsLess || c.N == 1 && c.IsLess) }

// IsFree reports whether a guess about v can go either way: the user picks v, or it tests a random number.
func IsFree(v value.Value) bool {
	isRandom := func(v value.Value) bool { return v.Is(value.Input) && v.Why != nil }
	e := v.Expr(token.LSS)
	return v.Is(value.Input) || e != nil && e.Float && (isRandom(e.X) || isRandom(e.Y))
}

// IsAboutInput reports whether the first test of a condition is of an input.
func IsAboutInput(cond value.Value) bool {
	if e, ok := cond.P.(*value.Expr); ok && (e.Op == token.NOT || e.Op == token.IF) {
		return IsAboutInput(e.X)
	}
	return ClaimOf(cond).About.Is(value.Input)
}

// IsShortOfLongest reports whether cond says that a process's own count is less than one that the processes have settled on.
func IsShortOfLongest(cond value.Value, counted bool) bool {
	if e := cond.Expr(token.IF); e != nil {
		return cond.Why != nil && cond.Is(value.Agreed) && counted || IsShortOfLongest(e.Y, counted) || IsShortOfLongest(e.Z, counted)
	}
	e := cond.Expr(token.LSS)
	return e != nil && !e.Float && e.X.Why != nil && e.Y.Is(value.Travelled) && (!counted || e.Y.IsGreatest() || e.Y.Why == nil && !e.Y.IsConstant() && !e.Y.Is(value.Input))
}
