package trail

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Source is a value from another line, from which a branch's condition is computed.
type Source struct {
	Val    value.Value
	at     *code.Place // that computes it, unless it comes from memory
	stores []store     // to its variable, so far
}

// Sources returns those of the branch at a place, given what the operands of its function hold.
func (t *Trail) Sources(branch *code.Place, get func(code.Operand) value.Value) (sources []Source) {
	fn := branch.Func
	var visit func(op code.Operand, depth int)
	visit = func(op code.Operand, depth int) {
		if op < 0 || depth == 0 {
			return
		}
		s := Source{Val: get(op)}
		switch block, in := setter(fn, op, get); {
		case int(op) < fn.Params:
			s.at = branch.Caller
		case in == nil:
		case in.Op == code.Load:
			for r, _ := get(in.Args[0]).P.(*value.Ref); r != nil && s.stores == nil; r = r.Parent {
				s.stores = t.stores[r.Hash()]
			}
		case in.Pos.Line != branch.Pos.Line:
			s.at = branch.Beside(block, in.Pos)
		case in.Op != code.Call:
			for _, arg := range in.Args {
				visit(arg, depth-1)
			}
			return
		}
		sources = append(sources, s)
	}
	const deepest = 4
	visit(fn.Blocks[branch.Block].Cond, deepest)
	return sources
}

// setter returns the instruction that has given a register its value, through any phis, or nil.
func setter(fn *code.Func, reg code.Operand, get func(code.Operand) value.Value) (block int32, in *code.Instr) {
	for op := range fn.Feeding(reg, nil) {
		if block, in = fn.Setter(op); in != nil && value.Same(get(op), get(reg)) {
			return block, in
		}
	}
	return 0, nil
}

// Parting returns the source in which two processes' turns at one branch differ, and where it came to differ.
// The place is nil if that is not known.
func Parting(a, b Turn) (value.Value, *code.Place) {
	for i := range min(len(a.Sources), len(b.Sources)) {
		if x, y := a.Sources[i], b.Sources[i]; !value.Same(x.Val, y.Val) {
			return x.Val, cmp.Or(firstApart(x.stores, y.stores), x.at, y.at)
		}
	}
	return value.Value{}, nil
}

// firstApart returns the store that follows the last on which two processes agree, or nil.
func firstApart(a, b []store) *code.Place {
	onB := map[[2]uint64]int{}
	for j, s := range b {
		onB[[2]uint64{s.moment, s.val}] = j
	}
	for i, s := range slices.Backward(a) {
		if j, shared := onB[[2]uint64{s.moment, s.val}]; shared {
			a, b = a[i+1:], b[j+1:]
			break
		}
	}
	if len(a) < len(b) {
		a = b
	}
	if len(a) == 0 {
		return nil
	}
	return a[0].at
}
