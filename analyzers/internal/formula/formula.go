// Package formula saves replay the calls of small numerical functions, such as the arithmetic of vectors and states.
// Once their operands are summaries, all that matters of a result is which of its parts differ between processes.
// That is the same whenever the operands are of the same sort, so one call can stand for the rest.
package formula

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Table holds the results that stand for others.
type Table struct {
	program *code.Program
	pure    map[*code.Func]bool
	results map[Call]value.Value
}

// NewTable returns an empty table for the functions of a program.
func NewTable(p *code.Program) *Table {
	return &Table{p, map[*code.Func]bool{}, map[Call]value.Value{}}
}

// A Call is a function with the sort of its arguments. It is zero if no other call can stand for it.
type Call uint64

// Sort returns the sort of a call, and an unknown that depends on its arguments.
func (t *Table) Sort(fn *code.Func, args []value.Value) (Call, value.Value) {
	if !t.isPure(fn) {
		return 0, value.Value{}
	}
	s := sorter{sort: fn.ID, sum: value.Unknown(fn.ID)}
	if slices.ContainsFunc(args, s.refuses) || !s.vague {
		return 0, value.Value{}
	}
	return Call(s.sort), s.sum
}

type sorter struct {
	sort  uint64
	sum   value.Value
	vague bool // some part is a summary
}

func (s *sorter) refuses(v value.Value) bool {
	if a, ok := v.P.(*value.Aggregate); ok {
		s.sum = s.sum.Because(v.Why)
		return slices.ContainsFunc(a.Elems, s.refuses) || s.refuses(a.Rest)
	}
	sort := uint64(v.Marks&value.Contagious)<<8 | uint64(v.Kind)<<1 | uint64(value.Bool(v.Why != nil).N)
	if v.Kind == value.KindInt {
		sort = ident.Mix(sort, uint64(v.N))
	}
	s.sort, s.vague = ident.Mix(s.sort, sort), s.vague || v.Is(value.Summary)
	s.sum.N = int64(ident.Mix(uint64(s.sum.N), uint64(v.N)))
	s.sum = s.sum.Because(v.Why)
	return v.Kind == value.KindString || v.MayRefer() || v.HasInput()
}

// Learn notes the result of a call, if it can stand for others.
func (t *Table) Learn(c Call, sum, result value.Value) {
	if !value.AnyPart(result, func(v value.Value) bool {
		return !v.IsZero() && (v.Kind != value.KindUnknown || (v.Why == nil) != (sum.Why == nil))
	}) {
		t.results[c] = result.Shared()
	}
}

// Result returns that of a call whose arguments make up the sum, if the table has one to go by.
func (t *Table) Result(c Call, sum value.Value) (value.Value, bool) {
	like, ok := t.results[c]
	if !ok {
		return like, false
	}
	return value.MapParts(like, func(v value.Value) value.Value {
		if v.IsZero() {
			return v
		}
		sum.N++
		return value.Unknown(ident.Mix(uint64(sum.N), 0)).With(v.Marks&value.Contagious | value.Summary).Because(sum.Why)
	}), true
}

// isPure reports whether a function computes floats from its arguments alone.
func (t *Table) isPure(fn *code.Func) bool {
	pure, known := t.pure[fn]
	if !known {
		t.pure[fn] = false // for recursion
		pure = fn.OnFloats && fn.FreeVars == 0 && !slices.ContainsFunc(fn.Consts, t.leadsOut)
		t.pure[fn] = pure
	}
	return pure
}

func (t *Table) leadsOut(c code.Const) bool {
	if c.Kind != code.ConstFunc {
		return c.Kind == code.ConstGlobal
	}
	pkg, _ := code.SplitName(c.Text)
	callee := t.program.Func(c.Text)
	return pkg != "math" && pkg != "math/cmplx" && (callee == nil || !t.isPure(callee))
}
