package belief

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Programs meet two ranges as max(a, c) up to min(b, d). That is empty if either range is,
// which the identities of the two results do not show.

// NoteExtreme notes that an unknown is the greatest of some integers, or the least.
func (b *Book) NoteExtreme(v value.Value, of []value.Value, greatest bool) {
	if v.Kind == value.KindUnknown && !slices.ContainsFunc(of, func(x value.Value) bool { return value.Same(x, v) }) {
		b.bounds[v.Hash()] = Extremum{slices.Clone(of), greatest}
	}
}

// IsEmptyRange reports whether cond says x < y, although x is no less than a number that y does not exceed.
func (b *Book) IsEmptyRange(cond value.Value) bool {
	e := cond.Expr(token.LSS)
	if e == nil || len(b.bounds) == 0 {
		return false
	}
	uppers := b.operands(e.Y, false)
	return slices.ContainsFunc(b.operands(e.X, true), func(x value.Value) bool {
		return slices.ContainsFunc(uppers, func(y value.Value) bool { return value.Before(y, x, 0) })
	})
}

// operands returns the numbers of which v is the greatest, or the least. That may be v alone.
func (b *Book) operands(v value.Value, greatest bool) []value.Value {
	if e, ok := b.bounds[v.Hash()]; ok && e.IsMax == greatest {
		return e.Operands
	}
	return []value.Value{v}
}
