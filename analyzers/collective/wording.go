package collective

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// why returns what the turn depends on, or nil.
func (s side) why(other side) *value.Origin { return cmp.Or(s.turn.Cond.Why, other.turn.Cond.Why) }

// setAt returns the line at which what the turn tests has come to differ, or nil if that is plain or not known.
func (s side) setAt(other side) *code.Place {
	v, at := trail.Parting(s.turn, other.turn)
	if isRank := v.Kind == value.KindInt && v.Is(value.FromRank) && !v.Is(value.Settings); isRank {
		return nil
	}
	return at.Unless(s.turn.At)
}

func (s side) cause(other side) []finding.Note {
	subject := "this condition"
	if !s.turn.IsBranch {
		subject = "what is called here"
	}
	notes := []finding.Note{{At: s.turn.At, Text: subject + " differs between ranks"}}
	why, set := s.why(other), s.setAt(other)
	if why != nil {
		notes[0].Text = subject + " depends on " + why.What
	}
	if set != nil && (why == nil || set.String() != why.At.String()) {
		notes = append(notes, finding.Note{At: set, Text: "the value is set here"})
	}
	if why != nil && why.At.String() != s.turn.At.String() {
		notes = append(notes, finding.Note{At: why.At, Text: "that comes from here"})
	}
	return notes
}

func (s side) because(other side) string {
	switch why, set := s.why(other), s.setAt(other); {
	case why != nil && set != nil:
		return fmt.Sprintf("%s tests a value from %s that depends on %s", s.turn.At, set, why.Name(s.turn.At, set))
	case why != nil:
		return fmt.Sprintf("%s depends on %s", s.turn.At, why.Name(s.turn.At))
	case set != nil:
		return fmt.Sprintf("%s tests a value from %s that differs between ranks", s.turn.At, set)
	}
	return fmt.Sprintf("ranks go different ways at %s", s.turn.At)
}

// reaches starts a sentence about the call at a place, which leads to the entry.
func reaches(at *code.Place, e *model.Entry) string {
	callee := e.At
	for callee.Caller != nil && callee.Caller.Frame != at.Frame {
		callee = callee.Caller
	}
	if at.Frame == e.At.Frame || callee.Caller == nil || callee.Caller.Site != at.Site || callee.Func.Label == e.Call.Name && e.At.String() == at.String() {
		return e.Call.Name + " is called"
	}
	return fmt.Sprintf("%s reaches the %s at %s", callee.Func.Label, e.Call.Name, e.At)
}

func noteEntry(f *finding.Fault, from *code.Place, e *model.Entry) {
	if f.NoteCalls(from, e.At); from.Site != e.At.Site {
		f.Note(e.At, e.Call.Name+" is called here")
	}
}

func skipped(a, b side, e *model.Entry, at *code.Place) finding.Fault {
	f := finding.Fault{Check: name, At: at, Keys: []*code.Place{at}}
	if a.turn.IsBranch && a.turn.At.Func.DecidesTrips(a.turn.At.Block) {
		f.Message = fmt.Sprintf("%s a different number of times on different ranks, since %s, so some hang or pair it with another collective; "+
			"agree on when the loop ends, with Allreduce or Bcast", reaches(at, e), a.because(b))
	} else {
		f.Message = fmt.Sprintf("%s on only some ranks, since %s, so they hang or pair it with another collective; "+
			"call it on every rank, or on a communicator from Split", reaches(at, e), a.because(b))
	}
	noteEntry(&f, at, e)
	if q := b.rank.BlockedOn(); q != nil && q.Entry != nil && q.Comm.Group != e.Comm.Group {
		f.Note(q.At, fmt.Sprintf("rank %d waits here instead, on another communicator", b.rank.Proc.ID))
	}
	return f
}

func crossed(a, b side, x, y *model.Entry) finding.Fault {
	at := a.callIn(x.At)
	f := finding.Fault{Check: name, At: at, Keys: []*code.Place{at, b.callIn(y.At)}, Message: fmt.Sprintf(
		"%s on some ranks where others call %s at %s, since %s, so the calls do not match; "+
			"call the same collectives in the same order on every rank", reaches(at, x), y.Call.Name, y.At, a.because(b))}
	noteEntry(&f, at, x)
	f.Note(y.At, fmt.Sprintf("rank %d calls %s here", b.rank.Proc.ID, y.Call.Name))
	return f
}

// argumentsDiffer returns the fault of two calls that pair but do not agree. A type or a length
// goes under the check that reports those elsewhere, so that one directive covers both.
func argumentsDiffer(x, y *model.Entry) finding.Fault {
	f := finding.Fault{Check: name, At: x.At, Keys: []*code.Place{x.At, y.At}}
	what := model.Disagreement(x, y)
	var values [2]string
	var why *value.Origin
	for i, e := range []*model.Entry{x, y} {
		var v value.Value
		switch what {
		case model.OnRoot:
			v, values[i] = e.Root, describe(e.Root, "0")
		case model.OnOp:
			v, values[i] = e.Op, describe(e.Op, "none")
		case model.OnTag, model.OnPath:
			v, values[i] = e.Label, describe(e.Label, `""`)
		case model.OnType:
			f.Check, values[i] = "buftype", e.Block().Elem.String()
		case model.OnLength:
			f.Check, f.AnySize, v, values[i] = "argument", true, e.Block().Length, ""
			if n, known := e.BlockLength(); known {
				f.Lengths, values[i] = append(f.Lengths, n), strconv.FormatInt(n, 10)
			}
		default:
			values[i] = e.Call.Name
		}
		why = cmp.Or(why, v.Why)
	}
	detail := ""
	if values[0] != "" && values[1] != "" {
		detail = fmt.Sprintf(" (%s on rank %d, %s on rank %d)", values[0], x.Comm.Owner.Proc.ID, values[1], y.Comm.Owner.Proc.ID)
	}
	f.Message = fmt.Sprintf("ranks disagree on the %s of %s%s, so it fails; pass the same on every rank", what, x.Call.Name, detail)
	if what == model.OnRoot {
		f.Message += cmp.Or(x.RootSetAt, y.RootSetAt).Phrase(" (it is set at %s)")
	} else if o := x.Block().Object(); what == model.OnLength && x.Call.Kind != calls.Bcast {
		f.Message += x.Thread.Maker(o).Unless(x.At).Phrase(" (the buffer is made at %s)")
	}
	if what == model.OnLength && x.Call.Kind == calls.Bcast {
		f.Message += ", or receive through a pointer to a slice"
		f.AnySize = len(f.Lengths) == 2 // a nil slice is too short on any number of ranks
	}
	if why != nil {
		f.Note(why.At, fmt.Sprintf("the %s depends on %s", what, why.What))
	}
	if x.At.Site != y.At.Site {
		f.Note(y.At, fmt.Sprintf("rank %d makes its call here", y.Comm.Owner.Proc.ID))
	}
	return f
}

// describe returns a known value as users write it, or "".
func describe(v value.Value, zero string) string {
	switch op, _ := v.P.(*reduction.Op); {
	case op != nil:
		return op.Name
	case v.IsZero():
		return zero
	case v.Kind == value.KindInt:
		return strconv.FormatInt(v.N, 10)
	case v.Kind == value.KindString:
		return strconv.Quote(v.Text())
	}
	return ""
}
