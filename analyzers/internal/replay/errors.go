package replay

import "go/token"

func (t *thread) newError(from ...value) value {
	v := unknown(t.frame.site()).with(nonNil)
	v.p = &expr{op: token.ELLIPSIS, x: tuple(from...)}
	return v
}

func (t *thread) joinErrors(c *invocation) value {
	s := t.slice(c.args[0])
	errs := t.content(s)
	if s.length.kind != kInt || int(s.length.n) > errs.parts() {
		return t.anyElement(errs)
	}
	var failed value
	for i := range errs.parts() {
		failed = or(not(equal(errs.part(i), value{})), failed)
	}
	return choice(failed, t.newError(errs.p.(*aggregate).elems...), value{})
}

func errorIs(err, target value) value {
	if e := err.expr(token.IF); e != nil {
		return choice(e.x, errorIs(e.y, target), errorIs(e.z, target))
	}
	eq := equal(err, target)
	wrapped := err.expr(token.ELLIPSIS)
	switch {
	case err.kind == kUnknown && !err.is(nonNil):
		return and(not(equal(err, value{})), eq)
	case wrapped == nil || !eq.isZero():
		return eq
	}
	for i := range wrapped.x.parts() {
		if inner := wrapped.x.part(i).unboxed(); inner.is(nonNil) || inner.arms() > 1 {
			eq = or(errorIs(inner, target), eq)
		}
	}
	return eq
}
