package replay

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

func (t *thread) reduce(e *entry, entries []*entry) data {
	var name string
	if op, ok := e.op.p.(*reduction); ok {
		name = op.name
	} else if e.call.Kind == calls.Agree {
		name = "Or"
	}
	d := entries[0].data
	var operands []value
	for _, other := range entries {
		if operands = append(operands, other.data.elems); other.data.per != d.per {
			name = ""
		}
	}
	d.elems = t.combine(name, operands, e.id())
	return d
}

// An extremum is a result of Min or Max. What is learnt of it says something of its operands.
type extremum struct {
	operands []value
	isMax    bool
}

var arithmetic = map[string]token.Token{"Sum": token.ADD, "Prod": token.MUL, "BitAnd": token.AND, "BitOr": token.OR, "BitXor": token.XOR}

// combine applies the op with a name to the ranks' values, part by part.
func (t *thread) combine(op string, vs []value, id uint64) value {
	t.steps += len(vs)
	each := func(part func(value) value, salt int) value {
		parts := make([]value, len(vs))
		for i, v := range vs {
			parts[i] = part(v)
		}
		return t.combine(op, parts, mix(id, uint64(salt)))
	}
	if s, ok := vs[0].p.(*slice); ok {
		return t.newSlice(id, unknown(id), s.length, s.length).value()
	}
	if i := slices.IndexFunc(vs, func(v value) bool { return v.kind == kAggregate }); i >= 0 {
		out := &aggregate{isArray: vs[i].p.(*aggregate).isArray, rest: each(value.rest, -1)}
		for _, v := range vs {
			for j := len(out.elems); j < v.parts(); j++ {
				out.elems = append(out.elems, each(func(v value) value { return v.part(j) }, j))
			}
		}
		return value{kind: kAggregate, p: out}
	}
	if v, ok := combineConstants(op, vs); ok {
		return v
	}
	if v, ok := countVotes(op, vs, id); ok {
		return v
	}
	v := derive(id, vs...)
	if op == "Min" || op == "Max" {
		t.extremes[v.hash()] = extremum{vs, op == "Max"}
	}
	return v
}

func combineConstants(op string, vs []value) (v value, ok bool) {
	for i, next := range vs {
		switch {
		case !next.isConstant():
			return v, false
		case op == "Min" || op == "And" || op == "Max" || op == "Or":
			v = extreme(v, next, op == "Max" || op == "Or")
		case arithmetic[op] != 0:
			v = binary(arithmetic[op], code.Other, v, next)
		default:
			return v, false
		}
		if i == 0 {
			v = next
		}
	}
	return v, true
}

// countVotes combines bools, and numbers that stand for them, so that the result
// stays tied to each rank's condition: if no rank failed, this one did not.
func countVotes(op string, vs []value, id uint64) (value, bool) {
	all := op == "And" || op == "Min"
	if !all && op != "Or" && op != "Max" && op != "Sum" {
		return value{}, false
	}
	outcome := boolean(all)
	for _, v := range slices.Backward(vs) {
		if op != "And" && op != "Or" && !isBit(v) || v.is(murky) {
			return value{}, false
		}
		if all {
			outcome = and(v, outcome)
		} else {
			outcome = or(v, outcome)
		}
	}
	if outcome.why = nil; op == "Sum" {
		return choice(outcome, add(unknown(id).with(natural|agreed), integer(1)), value{}), true
	}
	return choice(outcome.with(agreed), integer(1), value{}), true
}

// isBit reports whether v is sure to be 0 or 1.
func isBit(v value) bool {
	if e := v.expr(token.IF); e != nil {
		return isBit(e.y) && isBit(e.z)
	}
	return v.kind == kInt && (v.n == 0 || v.n == 1)
}
