package belief

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// CanDiffer reports whether two ranks' values may be unequal. Arithmetic on the
// rank and uniform unknowns often cancels, as in (rank+1)*n - rank*n, so it asks
// for an example. Any other unknown is taken to be free.
func (b *Book) CanDiffer(x, y value.Value) bool {
	shared, onX := map[uint64]bool{}, map[uint64]bool{}
	leaves(x, 6, func(v value.Value) { onX[v.Hash()] = true })
	leaves(y, 6, func(v value.Value) { shared[v.Hash()] = onX[v.Hash()] })
	for seed := range uint64(96) {
		s := sample{seed: seed, equals: b.equals, shared: shared, sums: x.Expr(token.ADD) != nil || x.Expr(token.SUB) != nil}
		m, n := s.eval(x), s.eval(y)
		if s.free || m.IsConstant() && n.IsConstant() && !value.Same(m, n) {
			return true
		}
	}
	return false
}

// A sample gives each uniform unknown a small value.
type sample struct {
	seed   uint64
	equals map[uint64]uint64
	shared map[uint64]bool // unknowns that both values are computed from
	sums   bool            // are compared, so that small values for a rank's own unknowns tell as much as any
	steps  int
	free   bool
}

func (s *sample) eval(v value.Value) value.Value {
	const maxSteps = 1000
	e, _ := v.P.(*value.Expr)
	s.steps++
	if id, isShared := s.equals[v.Hash()]; isShared {
		v, e = value.Unknown(id), nil
	}
	switch {
	case v.IsConstant():
		return v
	case s.steps > maxSteps || v.Kind != value.KindUnknown || e == nil && v.Why != nil && !s.shared[v.Hash()] && !s.sums || e != nil && (e.Float || e.Op == token.ELLIPSIS || e.Op == token.FLOAT):
		s.free = true
		return v
	case e == nil:
		return value.Int(int64(ident.Mix(s.seed, v.Hash()) % (4 << (s.seed % 6))))
	case e.Op == token.NOT:
		return value.Bool(s.eval(e.X).IsZero())
	case e.Op != token.IF:
		return value.Binary(e.Op, code.Int64, s.eval(e.X), s.eval(e.Y))
	case s.eval(e.X).IsZero():
		return s.eval(e.Z)
	}
	return s.eval(e.Y)
}

// NoteEqual records what a run learns if two unknowns are equal: a rank's own value
// is uniform if it equals a uniform one, or if its least over all ranks equals its greatest.
func (b *Book) NoteEqual(x, y value.Value) {
	if x.Why == nil {
		x, y = y, x
	}
	if x.Why != nil && y.Why == nil {
		b.equals[x.Hash()], b.equals[y.Hash()] = y.Hash(), y.Hash()
	} else if operands := b.Extremes[x.Hash()].Operands; operands != nil && slices.EqualFunc(operands, b.Extremes[y.Hash()].Operands, value.Same) {
		for _, v := range operands {
			b.equals[v.Hash()] = x.Hash()
		}
	}
}

// leaves visits the unknowns that v is computed from, down to a depth.
func leaves(v value.Value, depth int, visit func(value.Value)) {
	switch e, _ := v.P.(*value.Expr); {
	case v.Kind != value.KindUnknown:
	case e == nil:
		visit(v)
	case depth > 0:
		for _, operand := range [...]value.Value{e.X, e.Y, e.Z} {
			leaves(operand, depth-1, visit)
		}
	}
}

// MayCancel reports whether cond compares a summarized number with another, and both are computed from
// the rank. A cursor in a rank's own range reaches its end on all ranks at once, if the ranges are as long.
func MayCancel(cond value.Value) (summarized bool) {
	e, ok := cond.P.(*value.Expr)
	if !ok || e.Float || e.X.Why == nil || e.Y.Why == nil || !e.X.Is(value.FromRank) || !e.Y.Is(value.FromRank) {
		return false
	}
	leaves(cond, 4, func(v value.Value) { summarized = summarized || v.Is(value.Summary) && v.Why != nil })
	return summarized
}

// Differ reports whether two ranks' values can be taken to be different.
func (b *Book) Differ(x, y value.Value) bool {
	switch {
	case x.Hash() == y.Hash() || x.Is(value.Murky) || y.Is(value.Murky) || value.MayAgree(x, y):
		return false
	case x.Kind != value.KindUnknown && y.Kind != value.KindUnknown:
		return true
	case value.MayEncode(x, y):
		return false
	}
	// Without an origin, unknowns differ only in how replay came by them.
	return (x.Kind == value.KindUnknown && x.Why != nil || y.Kind == value.KindUnknown && y.Why != nil) && b.CanDiffer(x, y)
}
