package belief

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Guard is the condition under which a path is taken.
type Guard struct {
	Parent *Guard
	cond   value.Value
	depth  int
	Vague  bool // cond is about some trip of a summarized loop
	ByIf   bool // some condition is about more than how often a loop runs
}

// And returns the guard of a path that also needs cond.
func (g *Guard) And(cond value.Value, vague, byIf bool) *Guard {
	if g == nil {
		return &Guard{nil, cond, 1, vague, byIf}
	}
	return &Guard{g, cond, g.depth + 1, vague || g.Vague, byIf || g.ByIf}
}

// Under reports whether g adds to another guard, or is it.
func (g *Guard) Under(ancestor *Guard) bool {
	return g == ancestor || g != nil && g.Parent.Under(ancestor)
}

// below returns the conditions from g up to, but without, its ancestor.
func (g *Guard) below(ancestor *Guard) value.Value {
	cond := value.Bool(true)
	for ; g != ancestor; g = g.Parent {
		if cond.Kind == value.KindInt {
			cond = g.cond
		} else if cond = value.And(g.cond, cond); cond.Arms() > value.MaxArms {
			cond = value.Derive(value.SaltBlur, cond)
		}
	}
	return cond
}

// implies returns what follows for cond if another condition has the truth is.
func implies(other value.Value, is bool, cond value.Value) (answer, known bool) {
	if value.Same(other, cond) {
		return is, true
	}
	if e := other.Expr(token.NOT); e != nil {
		return implies(e.X, !is, cond)
	}
	e, wrong := other.Expr(token.IF), value.Bool(!is)
	if e == nil || !value.Same(e.Y, wrong) && !value.Same(e.Z, wrong) {
		return false, false
	}
	holds, arm := value.Same(e.Z, wrong), e.Z
	if holds {
		arm = e.Y
	}
	if answer, known = implies(e.X, holds, cond); known {
		return answer, true
	}
	return implies(arm, is, cond)
}

// Unite returns the guard of two paths together, and a condition that holds on the first alone.
func Unite(a, b *Guard) (both *Guard, first value.Value) {
	x, y := a, b
	for x != y {
		if y == nil || x != nil && x.depth > y.depth {
			x = x.Parent
		} else {
			y = y.Parent
		}
	}
	p, q := a.below(x), b.below(x)
	switch {
	case a == x || b == x: // only after a summarized loop
		return x, value.Derive(value.SaltBlur, p, q)
	case value.Same(p, value.Not(q)):
		return x, p
	case b.depth < a.depth:
		first = value.Not(q)
	default:
		first = p
	}
	either := value.Or(p, q)
	if either.Arms() > value.MaxArms {
		either = value.Derive(value.SaltBlur, either)
	}
	return x.And(either, a.Vague || b.Vague, a.ByIf || b.ByIf), first
}

// Implied returns the answer to cond that the guards settle, if they do.
func Implied(guards []*Guard, cond value.Value) (answer, known bool) {
	for _, g := range guards {
		for ; g != nil; g = g.Parent {
			if answer, known = implies(g.cond, true, cond); known {
				return answer, true
			}
		}
	}
	return false, false
}
