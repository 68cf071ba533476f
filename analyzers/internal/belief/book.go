// Package belief keeps what one run has guessed or learnt of its unknowns, so that its guesses agree.
package belief

import (
	"go/token"
	"math"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Book holds the beliefs of a run. All its processes share them.
type Book struct {
	Extremes map[uint64]Extremum // by the identity of the result
	bounds   map[uint64]Extremum // of min and max, by the identity of the result
	facts    map[uint64]*Fact
	equals   map[uint64]uint64 // the uniform unknown that another is known to equal
	parts    map[uint64]*value.Origin
	names    map[uint64]value.Value // the key of a table that an unknown has been taken to be
	granted  map[uint64]bool        // the truth of merged conditions whose parts are open
	rulings  []ruling
	steps    *int
}

// NewBook returns an empty book that counts its work in steps.
func NewBook(steps *int) *Book {
	return &Book{steps: steps, names: map[uint64]value.Value{}, granted: map[uint64]bool{}, Extremes: map[uint64]Extremum{}, bounds: map[uint64]Extremum{}, facts: map[uint64]*Fact{}, equals: map[uint64]uint64{}, parts: map[uint64]*value.Origin{}}
}

// Clamp returns the number nearest to n that the unknown with an identity may be.
func (b *Book) Clamp(id uint64, n int64) int64 {
	if f := b.facts[id]; f != nil {
		return min(max(n, f.Low), f.High)
	}
	return n
}

// FactAbout returns the fact of an unknown, which the caller may narrow.
func (b *Book) FactAbout(v value.Value) *Fact {
	f := b.facts[v.Hash()]
	if f == nil {
		f = &Fact{Low: math.MinInt64, High: math.MaxInt64}
		if e := v.Expr(token.REM); e != nil && e.Y.Kind == value.KindInt && e.Y.N > 0 {
			f.Low, f.High = 0, e.Y.N-1
		}
		b.facts[v.Hash()] = f
	}
	if v.Is(value.Natural) && f.Low < 0 { // a count may have come first, and only now the length that equals it
		f.Confine(0, math.MaxInt64)
	}
	return f
}

// Known returns v as a constant if the run's facts leave it one value.
func (b *Book) Known(v value.Value) value.Value {
	base, offset := value.Linear(v)
	if f := b.facts[base.Hash()]; base.Kind == value.KindUnknown && f != nil && f.Low == f.High {
		return value.Int(f.Low + offset).From(v).With(value.FromSetting) // picked, not computed
	}
	return v
}

// NoteName notes that an unknown is the key of a table.
func (b *Book) NoteName(v, key value.Value) { b.names[v.Hash()] = key }

// Named returns v as that key, if it is one.
func (b *Book) Named(v value.Value) value.Value {
	if key, ok := b.names[v.Hash()]; ok && v.Kind == value.KindUnknown {
		return key.From(v)
	}
	return v
}

// Possible reports whether nothing that the run knows rules a condition out.
func (b *Book) Possible(cond value.Value) bool {
	if cond.Kind == value.KindInt {
		return cond.N != 0
	}
	c := ClaimOf(cond)
	holds, known := b.FactAbout(c.About).Implies(c)
	return !known || holds != c.Negated
}

// FollowsFromGuess reports whether an earlier guess about the same unknown settles a condition.
func (b *Book) FollowsFromGuess(cond value.Value) bool {
	_, known := b.truth(cond)
	f := b.facts[ClaimOf(cond).About.Hash()]
	return known && f != nil && f.Ranks != 0
}

// Grant takes a merged condition to have an answer, whichever of its parts gives that. It returns
// the other answer if the facts have settled on it.
func (b *Book) Grant(cond value.Value, answer bool) bool {
	if holds, known := b.truth(cond); known {
		return holds
	}
	b.granted[cond.Hash()] = answer
	return answer
}

// Granted returns that answer, if there is one.
func (b *Book) Granted(cond value.Value) (answer, ok bool) {
	answer, ok = b.granted[cond.Hash()]
	return answer, ok
}

// truth returns what the facts say of a condition.
func (b *Book) truth(cond value.Value) (holds, known bool) {
	if cond.Kind == value.KindInt {
		return cond.N != 0, true
	}
	if e := cond.Expr(token.NOT); e != nil {
		holds, known = b.truth(e.X)
		return !holds, known
	}
	if e := cond.Expr(token.IF); e != nil {
		if holds, known = b.truth(e.X); !known {
			return b.Granted(cond)
		} else if holds {
			return b.truth(e.Y)
		}
		return b.truth(e.Z)
	}
	c := ClaimOf(cond)
	if f := b.facts[c.About.Hash()]; f != nil {
		holds, known = f.Implies(c)
	}
	return holds != c.Negated, known
}

// An Extremum is a result of Min or Max. What is learnt of it says something of its operands.
type Extremum struct {
	Operands []value.Value
	IsMax    bool
}

// BoundOperands passes a bound on the greatest of the ranks' values, or the least, on to each of them.
func (b *Book) BoundOperands(result value.Value, bound *Fact) {
	e := b.Extremes[result.Hash()]
	for _, v := range e.Operands {
		if f := b.FactAbout(v); e.IsMax {
			f.Confine(math.MinInt64, max(f.Low, bound.High))
		} else {
			f.Confine(min(f.High, bound.Low), math.MaxInt64)
		}
	}
}

// NotePart notes that the program adds v up over its processes, which says that each has its own.
func (b *Book) NotePart(v value.Value, why *value.Origin) {
	if v.Kind == value.KindUnknown && (v.Is(value.Murky) || v.Why == nil) {
		b.parts[v.Hash()] = why
	}
}

// Own returns v as known to differ between processes, if it is such a value.
func (b *Book) Own(v value.Value) value.Value {
	if v.Kind == value.KindUnknown && len(b.parts) > 0 {
		if why := b.parts[v.Hash()]; why != nil {
			v.Marks, v.Why = v.Marks&^value.Murky, why
		}
	}
	return v
}

// OwnPart returns a comparison of such a value as one that is known to differ between processes.
func (b *Book) OwnPart(cond value.Value) value.Value {
	e, _ := cond.P.(*value.Expr)
	switch {
	case e == nil || len(b.parts) == 0:
	case e.Op == token.NOT:
		return value.Not(b.OwnPart(e.X))
	case e.Op == token.LSS || e.Op == token.EQL:
		own := *e
		for _, operand := range [...]*value.Value{&own.X, &own.Y} {
			if v := b.Own(*operand); v.Why != operand.Why {
				*operand = v
				cond.Marks, cond.Why, cond.P = cond.Marks&^value.Murky, v.Why, &own
			}
		}
	}
	return cond
}

// OwnCount returns a comparison of a process's own count with a constant as one that is known to differ between
// processes. Whatever replay has failed to follow is not going to even out the lengths of their lists.
func OwnCount(cond value.Value) value.Value {
	e, _ := cond.P.(*value.Expr)
	switch {
	case e == nil || !cond.Is(value.Murky) || e.Float:
	case e.Op == token.NOT:
		return value.Not(OwnCount(e.X))
	case (e.Op == token.LSS || e.Op == token.EQL) && (IsOwnCount(e.X) && e.Y.IsConstant() || IsOwnCount(e.Y) && e.X.IsConstant()):
		own := *e
		own.X, own.Y = clarified(e.X), clarified(e.Y)
		cond.Marks, cond.P = cond.Marks&^value.Murky, &own
	}
	return cond
}

// IsOwnCount reports whether v is the length of a list of a process's own, or a sum of such.
func IsOwnCount(v value.Value) bool {
	if e := v.Expr(token.ADD); e != nil {
		return IsOwnCount(e.X) || IsOwnCount(e.Y)
	}
	return v.Kind == value.KindUnknown && v.Is(value.Natural) && clarified(v).IsOwn() && !v.Why.Message && !v.Why.Regrouped
}

func clarified(v value.Value) value.Value {
	if e := v.Expr(token.ADD); e != nil {
		v.P = &value.Expr{Op: e.Op, X: clarified(e.X), Y: clarified(e.Y)}
	}
	v.Marks &^= value.Murky
	return v
}
