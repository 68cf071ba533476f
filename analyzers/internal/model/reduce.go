package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func (t Thread) reduce(e *Entry, entries []*Entry) Data {
	name := e.Call.Builtin
	if op, ok := e.Op.P.(*reduction.Op); ok {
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
	if d.Elems = reduction.Combine(t.Thread, name, operands, e.id()); name == "MinLoc" || name == "MaxLoc" {
		t.noteContest(d.Elems.Part(0).Part(1), operands)
	}
	return d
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
