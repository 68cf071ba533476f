package buftype

import (
	"fmt"
	"go/types"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/census"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// check words the runtime's refusals of types.
type check struct {
	model.Deaf
	census census.Census
}

func (c *check) Started(j *model.Job) { c.census.Start(j) }

func (c *check) Addressed(_ model.Thread, q *model.Request) { c.census.Add(q) }

// Explored reports a tag that is sent only with one type and received only with another, whichever ranks the data make peers.
func (c *check) Explored(*code.Func, bool) {
	if p, found := c.census.End(); found && p.Difference == census.Type {
		p.Send.Comm.Owner.Ledger.Enter(typesDiffer(side{p.Send.Call, p.Send.At, p.Send.Send}, side{p.Recv.Call, p.Recv.At, p.Recv.Recv}))
	}
}

func (*check) Refused(t model.Thread, r model.Refusal) {
	switch r.Reason {
	case model.BadBuffer:
		reportBuffer(t, r)
	case model.Marshaled:
		t.ReportRefusal(r, finding.Fault{Check: name, Message: fmt.Sprintf(
			"%s has a %s buffer of type %s, which is marshaled, and of the collectives only Bcast takes that, so it fails with ErrBuffer; "+
				"pass a slice of its elements, or make it a field of a scope and let mpigen encode it", r.Call.Name, r.Role, r.Buffer(r.Role).Elem)}, isPlain(t, r))
	case model.NotFixed:
		t.ReportRefusal(r, finding.Fault{Check: name, Message: fmt.Sprintf(
			"%s has a buffer of type %s, whose length is not fixed, so NewExchange fails with ErrBuffer; pass a slice, a view or a pointer to a flat value",
			r.Call.Name, r.Buffer(r.Role).Box.Type)}, isPlain(t, r))
	case model.TypesDiffer:
		t.ReportRefusal(r, finding.Fault{Check: name, Message: fmt.Sprintf(
			"%s sends elements of type %s and receives them as %s%s, so it fails with ErrType; use one type for both",
			r.Call.Name, r.Send.Elem, r.Recv.Elem, t.Maker(r.Recv.Object()).Unless(r.At).Phrase(" (the buffer is made at %s)"))}, false)
	}
}

func reportBuffer(t model.Thread, r model.Refusal) {
	box := r.Buffer(r.Role).Box
	f := finding.Fault{Check: name, Message: unfit(r.Call, r.Role, box.Type)}
	// A wrapper that takes any is right; the call that passes it this type is not.
	for p := r.At.Caller; p != nil && box.At != nil; p = p.Caller {
		if p.Frame == box.At.Frame && p.Pos.Line != 0 && p.Func == box.At.Func && p.Block == box.At.Block {
			f.At = p
			f.NoteCalls(p, r.At)
			f.Note(r.At, "it reaches "+r.Call.Name+" here")
		}
	}
	if f.At == nil && box.At != nil && box.At.Pos.Line != r.At.Pos.Line {
		f.Note(box.At, "the value comes from here")
	}
	t.ReportRefusal(r, f, isPlain(t, r))
}

// isPlain reports whether the refused buffer has its type on whichever path the call is reached.
func isPlain(t model.Thread, r model.Refusal) bool {
	box := r.Buffer(r.Role).Box
	return box != nil && box.At != nil && t.UnguardedSince(box.At) && r.Arg(r.Role).Arms() == 1
}

func (*check) Mispaired(t model.Thread, m model.Mispairing) {
	if m.WrongType {
		t.Report(typesDiffer(side{m.Send.Call, m.Send.At, m.Send.Send}, side{m.Recv.Call, m.Recv.At, m.Recv.Recv}))
	}
}

func (*check) Rejected(t model.Thread, r model.Rejection) {
	if r.WrongType {
		t.Report(typesDiffer(side{r.Send.Call, r.Send.At, r.Send.Send}, side{r.Recv.Call, r.Recv.At, r.Recv.Recv}))
	}
}

// A side is a send or its receive.
type side struct {
	Call   *calls.Call
	At     *code.Place
	buffer *model.Buffer
}

func typesDiffer(send, recv side) finding.Fault {
	f := finding.Fault{Check: name, At: recv.At, Keys: []*code.Place{recv.At, send.At}, Message: fmt.Sprintf(
		"%s receives elements of type %s, but the matching %s at %s sends %s, so it fails with ErrType; use one type on both sides",
		recv.Call.Name, recv.buffer.Elem, send.Call.Name, send.At, send.buffer.Elem)}
	f.Note(send.At, "the message is sent here")
	return f
}

// unfit returns the finding for a call that has a buffer of type t in a role, or "" if t will do.
func unfit(call *calls.Call, role calls.Role, t *code.Type) string {
	b := t.Buffer()
	verb := "send"
	if role == calls.Recv {
		verb = "receive into"
	}
	switch {
	case b.Problem != "":
		advice := "use numbers, bools, and structs and arrays of them, or let mpigen write a codec"
		if t.Kind == code.KindPointer && t.Elem.Kind == code.KindPointer {
			advice = "pass the inner pointer"
		} else if t.Kind == code.KindPointer && t.Elem.Kind == code.KindInterface || t.Basic == types.UnsafePointer {
			advice = "pass a typed slice or pointer"
		}
		return fmt.Sprintf("%s can't %s %s, which %s, so it fails with ErrBuffer; %s", call.Name, verb, t, b.Problem, advice)
	case role == calls.Recv && !b.Receivable():
		return fmt.Sprintf("%s can't receive into %s, which is passed as a copy, so it fails with ErrBuffer; pass its address", call.Name, t)
	}
	return ""
}
