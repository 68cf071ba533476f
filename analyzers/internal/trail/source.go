package trail

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Source is a value from another line, from which a condition or an argument is computed.
type Source struct {
	Val    value.Value
	reg    code.Operand
	at     *code.Place // that computes it, unless it comes from memory
	stores []store     // to its variable, so far
}

// Sources returns those of an operand at a place, given what the operands of its function hold.
func (t *Trail) Sources(at *code.Place, op code.Operand, get func(code.Operand) value.Value) (sources []Source) {
	var visit func(op code.Operand, depth int)
	visit = func(op code.Operand, depth int) {
		if op < 0 || depth == 0 {
			return
		}
		s := Source{Val: get(op), reg: op}
		switch block, in := setter(at.Func, op, get); {
		case int(op) < at.Func.Params:
			s.at = at.Caller
		case in == nil:
		case in.Op == code.Load:
			for r, _ := get(in.Args[0]).P.(*value.Ref); r != nil && s.stores == nil; r = r.Parent {
				s.stores = t.stores[r.Hash()]
			}
		case in.Pos.Line != at.Pos.Line:
			s.at = at.Beside(block, in.Pos)
		case in.Op != code.Call:
			for _, arg := range in.Args {
				visit(arg, depth-1)
			}
			return
		}
		sources = append(sources, s)
	}
	const deepest = 5
	visit(op, deepest)
	return sources
}

// SetAt returns the place that has last set the first of the sources, or nil.
func SetAt(sources []Source) *code.Place {
	if len(sources) == 0 {
		return nil
	}
	if stores := sources[0].stores; len(stores) > 0 {
		return stores[len(stores)-1].at
	}
	return sources[0].at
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
	for _, x := range a.Sources {
		for _, y := range b.Sources {
			if x.reg != y.reg || value.Same(x.Val, y.Val) {
				continue
			}
			if at := cmp.Or(firstApart(x.stores, y.stores), x.at, y.at); at != nil {
				return x.Val, at
			}
		}
	}
	return value.Value{}, nil
}

// firstApart returns the store that follows the last on which two processes agree, or nil.
// If none follows, that one was made on both ways of a merged branch, and has held on only one.
func firstApart(a, b []store) *code.Place {
	onB := map[[2]uint64]int{}
	for j, s := range b {
		onB[[2]uint64{s.moment, s.val}] = j
	}
	for i, s := range slices.Backward(a) {
		if j, shared := onB[[2]uint64{s.moment, s.val}]; shared {
			if a, b = a[i+1:], b[j+1:]; len(a)+len(b) == 0 {
				return s.at
			}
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
