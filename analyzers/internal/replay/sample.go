package replay

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// canDiffer reports whether two ranks' values may be unequal. Arithmetic on the
// rank and uniform unknowns often cancels, as in (rank+1)*n - rank*n, so it asks
// for an example. Any other unknown is taken to be free.
func canDiffer(x, y value) bool {
	for seed := range uint64(96) {
		s := sample{seed: seed}
		a, b := s.eval(x), s.eval(y)
		if s.free || a.isConstant() && b.isConstant() && !same(a, b) {
			return true
		}
	}
	return false
}

// A sample gives each uniform unknown a small value.
type sample struct {
	seed  uint64
	steps int
	free  bool
}

func (s *sample) eval(v value) value {
	const maxSteps = 1000
	e, _ := v.p.(*expr)
	s.steps++
	switch {
	case v.isConstant():
		return v
	case s.steps > maxSteps || v.kind != kUnknown || e == nil && v.why != nil || e != nil && (e.float || e.op == token.ELLIPSIS):
		s.free = true
		return v
	case e == nil:
		return integer(int64(mix(s.seed, v.hash()) % (4 << (s.seed % 6))))
	case e.op == token.NOT:
		return boolean(s.eval(e.x).isZero())
	case e.op != token.IF:
		return binary(e.op, code.Int64, s.eval(e.x), s.eval(e.y))
	case s.eval(e.x).isZero():
		return s.eval(e.z)
	}
	return s.eval(e.y)
}
