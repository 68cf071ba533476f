package model

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// checkBlocks refuses a collective with counts if a rank sends this one another number of elements than it expects.
func (t Thread) checkBlocks(e *Entry) {
	if !e.Call.Uneven || e.Call.Typed || e.round == nil || e.Recv.Idle || e.refused || !t.Whole || !t.Paired() {
		return
	}
	var counts []value.Value
	if e.Call.Has(calls.RecvCounts) {
		if counts, _ = t.Elements(e.Arg(calls.RecvCounts)); len(counts) != len(e.round.entries) {
			return
		}
	} else if e.Recv.Shape != code.ShapeSlice {
		return
	}
	for i, from := range e.round.entries {
		sent, known := from.sendsTo(e)
		expected := e.Recv.Length
		if counts != nil {
			expected = counts[i]
		}
		if known && from.Send.per == 1 && e.Recv.per == 1 && !from.Guessed && !e.Guessed && areUnequal(sent, expected) {
			r := Refusal{Operation: e.Operation, Reason: WrongBlock, Other: from.Operation}
			if value.AllInts(sent, expected) {
				r.Got, r.Want = sent.N, expected.N
			}
			t.refuse(r)
		}
	}
}

// sendsTo returns the length of the block that e has for another entry of its round.
func (e *Entry) sendsTo(other *Entry) (n value.Value, known bool) {
	switch {
	case e.Send.Idle || e.refused:
		return n, false
	case !e.Call.Has(calls.SendCounts):
		return e.Data.length, e.Send.Shape == code.ShapeSlice
	case len(e.counts) != len(e.Comm.Members):
		return n, false
	}
	return e.counts[other.Comm.Index], true
}

// areUnequal reports whether two lengths differ by a known amount, or by a known factor.
func areUnequal(x, y value.Value) bool {
	if x.Is(value.Guessed|value.Murky) || y.Is(value.Guessed|value.Murky) {
		return false
	}
	if d, ok := value.Distance(x, y); ok {
		return d != 0
	}
	return slices.ContainsFunc([][2]value.Value{{x, y}, {y, x}}, func(pair [2]value.Value) bool {
		n := pair[0].Expr(token.MUL)
		return n != nil && (n.X.Kind == value.KindInt || n.Y.Kind == value.KindInt) && (isMultiple(n.X, n.Y, pair[1]) || isMultiple(n.Y, n.X, pair[1]))
	})
}
