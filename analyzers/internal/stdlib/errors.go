package stdlib

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func joinErrors(t *interp.Thread, c *interp.Invocation) value.Value {
	s := t.Slice(c.Args[0])
	errs := t.Content(s)
	if s.Length.Kind != value.KindInt || int(s.Length.N) > errs.Parts() {
		return t.AnyElement(errs)
	}
	var failed value.Value
	for i := range errs.Parts() {
		failed = value.Or(value.Not(value.Equal(errs.Part(i), value.Value{})), failed)
	}
	return value.Choice(failed, t.NewError(errs.P.(*value.Aggregate).Elems...), value.Value{})
}

func errorIs(err, target value.Value) value.Value {
	if e := err.Expr(token.IF); e != nil {
		return value.Choice(e.X, errorIs(e.Y, target), errorIs(e.Z, target))
	}
	eq := value.Equal(err, target)
	wrapped := err.Expr(token.ELLIPSIS)
	switch {
	case err.Kind == value.KindUnknown && !err.Is(value.NonNil):
		return value.And(value.Not(value.Equal(err, value.Value{})), eq)
	case wrapped == nil || !eq.IsZero():
		return eq
	}
	for i := range wrapped.X.Parts() {
		if inner := wrapped.X.Part(i).Unboxed(); inner.Is(value.NonNil) || inner.Arms() > 1 {
			eq = value.Or(errorIs(inner, target), eq)
		}
	}
	return eq
}
