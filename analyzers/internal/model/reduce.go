package model

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func (t Thread) reduce(e *Entry, entries []*Entry) Data {
	name := e.Call.Builtin
	if op, ok := e.Op.P.(*Reduction); ok {
		name = op.Name
	} else if e.Call.OpName != "" {
		name = e.Call.OpName
	} else if e.Call.Kind == calls.Agree {
		name = "Or"
	}
	d := entries[0].Data
	var operands []value.Value
	for _, other := range entries {
		if operands = append(operands, other.Data.Elems); other.Data.per != d.per {
			name = ""
		}
	}
	const mostTerms = 8
	for i := range min(max(1, d.Elems.Parts()), mostTerms) {
		if first := d.Elems.Part(i); name == "Sum" && slices.ContainsFunc(operands, func(v value.Value) bool { return !value.Same(v.Part(i), first) }) {
			why := &value.Origin{What: "this rank's own part of a sum", At: e.At}
			for _, v := range operands {
				t.NotePart(v.Part(i), why)
			}
		}
	}
	if d.Elems = t.combine(name, operands, e.id()); name == "MinLoc" || name == "MaxLoc" {
		t.noteContest(d.Elems.Part(0).Part(1), operands)
	}
	return d
}

var arithmetic = map[string]token.Token{"Sum": token.ADD, "Prod": token.MUL, "BitAnd": token.AND, "BitOr": token.OR, "BitXor": token.XOR}

// combine applies the op with a name to the ranks' values, part by part.
func (t Thread) combine(op string, vs []value.Value, id uint64) value.Value {
	t.Steps += len(vs)
	each := func(part func(value.Value) value.Value, salt int) value.Value {
		parts := make([]value.Value, len(vs))
		for i, v := range vs {
			parts[i] = part(v)
		}
		return t.combine(op, parts, ident.Mix(id, uint64(salt)))
	}
	if s, ok := vs[0].P.(*value.Slice); ok {
		content := value.Unknown(id)
		if !t.HoldsRefs(s) && !slices.ContainsFunc(vs, func(v value.Value) bool { return v.Kind != value.KindSlice }) {
			content = each(func(v value.Value) value.Value { return t.Content(t.Slice(v)) }, -2)
		}
		return t.NewSlice(id, content, s.Length, s.Length).Value()
	}
	if i := slices.IndexFunc(vs, func(v value.Value) bool { return v.Kind == value.KindAggregate }); i >= 0 {
		out := &value.Aggregate{IsArray: vs[i].P.(*value.Aggregate).IsArray, Rest: each(value.Value.Rest, -1)}
		for _, v := range vs {
			for j := len(out.Elems); j < v.Parts(); j++ {
				out.Elems = append(out.Elems, each(func(v value.Value) value.Value { return v.Part(j) }, j))
			}
		}
		return value.Value{Kind: value.KindAggregate, P: out}
	}
	for i := range vs {
		vs[i] = t.Pinned(vs[i])
	}
	if v, ok := combineConstants(op, vs); ok {
		return v
	}
	if v, ok := countVotes(op, vs, id); ok {
		return v
	}
	v := value.Derive(ident.Text(op), vs...) // the same in all teams that have the same operands
	if op == "Min" || op == "Max" {
		t.Extremes[v.Hash()] = belief.Extremum{Operands: vs, IsMax: op == "Max"}
	}
	return v
}

func combineConstants(op string, vs []value.Value) (v value.Value, ok bool) {
	for i, next := range vs {
		switch {
		case !next.IsConstant():
			return v, false
		case op == "Min" || op == "And" || op == "Max" || op == "Or":
			v = value.Extreme(v, next, op == "Max" || op == "Or")
		case arithmetic[op] != 0:
			v = value.Binary(arithmetic[op], code.Other, v, next)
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
func countVotes(op string, vs []value.Value, id uint64) (value.Value, bool) {
	all := op == "And" || op == "Min" || op == "BitAnd"
	if !all && op != "Or" && op != "Max" && op != "BitOr" && op != "Sum" {
		return value.Value{}, false
	}
	outcome := value.Bool(all)
	for _, v := range slices.Backward(vs) {
		if op != "And" && op != "Or" && !isBit(v) || v.Is(value.Murky) {
			return value.Value{}, false
		}
		if all {
			outcome = value.And(v, outcome)
		} else {
			outcome = value.Or(v, outcome)
		}
	}
	if outcome.Why = nil; op == "Sum" {
		return value.Choice(outcome, value.Add(value.Unknown(id).With(value.Natural|value.Agreed), value.Int(1)), value.Value{}), true
	}
	return value.Choice(outcome.With(value.Agreed), value.Int(1), value.Value{}), true
}

// isBit reports whether v is sure to be 0 or 1.
func isBit(v value.Value) bool {
	if e := v.Expr(token.IF); e != nil {
		return isBit(e.Y) && isBit(e.Z)
	}
	return v.Kind == value.KindInt && (v.N == 0 || v.N == 1)
}

// noteContest notes the highest rank that MinLoc or MaxLoc may give: one whose own data no lower rank has too.
func (j *Job) noteContest(winner value.Value, operands []value.Value) {
	for i, loc := range operands {
		bid, rank := loc.Part(0).Part(0), loc.Part(0).Part(1)
		ties := slices.ContainsFunc(operands[:i], func(v value.Value) bool { return value.Same(v.Part(0).Part(0), bid) })
		if winner.Kind == value.KindUnknown && rank.Kind == value.KindInt && bid.Kind == value.KindUnknown && bid.Why != nil && !ties {
			j.winners[winner.Hash()] = rank
		}
	}
}
