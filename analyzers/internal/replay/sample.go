package replay

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// canDiffer reports whether two ranks' values may be unequal. Arithmetic on the
// rank and uniform unknowns often cancels, as in (rank+1)*n - rank*n, so it asks
// for an example. Any other unknown is taken to be free.
func (r *run) canDiffer(x, y value) bool {
	for seed := range uint64(96) {
		s := sample{seed: seed, equals: r.equals}
		a, b := s.eval(x), s.eval(y)
		if s.free || a.isConstant() && b.isConstant() && !same(a, b) {
			return true
		}
	}
	return false
}

// A sample gives each uniform unknown a small value.
type sample struct {
	seed   uint64
	equals map[uint64]uint64
	steps  int
	free   bool
}

func (s *sample) eval(v value) value {
	const maxSteps = 1000
	e, _ := v.p.(*expr)
	s.steps++
	if id, isShared := s.equals[v.hash()]; isShared {
		v, e = unknown(id), nil
	}
	switch {
	case v.isConstant():
		return v
	case s.steps > maxSteps || v.kind != kUnknown || e == nil && v.why != nil || e != nil && (e.float || e.op == token.ELLIPSIS || e.op == token.FLOAT):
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

// noteEqual records what a run learns if two unknowns are equal: a rank's own value
// is uniform if it equals a uniform one, or if its least over all ranks equals its greatest.
func (r *run) noteEqual(x, y value) {
	if x.why == nil {
		x, y = y, x
	}
	if x.why != nil && y.why == nil {
		r.equals[x.hash()], r.equals[y.hash()] = y.hash(), y.hash()
	} else if operands := r.extremes[x.hash()].operands; operands != nil && slices.EqualFunc(operands, r.extremes[y.hash()].operands, same) {
		for _, v := range operands {
			r.equals[v.hash()] = x.hash()
		}
	}
}
