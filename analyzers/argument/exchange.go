package argument

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// reportView reports at the call that made the view, since that is the one to change.
func reportView(t model.Thread, r model.Refusal) {
	v := r.Buffer(r.Role).View
	f := finding.Fault{Check: name, At: v.At, AnySize: true, Message: fmt.Sprintf(
		"with %d ranks, the view from %s %s, so %s fails with ErrBuffer; keep it inside the array", t.Size, v.Name, v.Fault, r.Call.Failing())}
	if r.Reason == model.ReceivesTwice {
		f.Message = fmt.Sprintf("the view from %s names an element twice, so %s can't receive into it and fails with ErrBuffer; "+
			"name each element once", v.Name, r.Call.Failing())
	}
	f.NoteCalls(code.CommonCaller(v.At, r.At), v.At)
	if v.At.Visible().Pos.Line != r.At.Visible().Pos.Line {
		f.Note(r.At, "it is passed to "+r.Call.Name+" here")
	}
	t.ReportRefusal(r, f, false)
}

func reportSharedReceive(t model.Thread, r model.Refusal) {
	f := finding.Fault{Check: name, AnySize: true, Message: fmt.Sprintf(
		"the buffer of %s overlaps that of %s at %s, so NewExchange fails with ErrBuffer; a receive must share its memory with no other transfer",
		r.Call.Name, r.Other.Call.Name, r.Other.At)}
	f.Cause = r.At.Site + r.Other.At.Site // whichever of the two comes first
	f.Note(r.Other.At, "the other transfer is described here")
	for _, b := range []*model.Buffer{r.Send, r.Recv, r.Other.Send, r.Other.Recv} {
		if b.View != nil && b.View.At.String() != r.At.String() && b.View.At.String() != r.Other.At.String() {
			f.Note(b.View.At, "its view is made here")
		}
	}
	t.ReportRefusal(r, f, false)
}

// Mispaired reports a send and its receive whose lengths differ.
func (check) Mispaired(t model.Thread, m model.Mispairing) {
	if m.Send == nil || m.Recv == nil || m.WrongType {
		return
	}
	sent, _ := m.Send.Length()
	room, _ := m.Recv.Length()
	f := finding.Fault{Check: name, At: m.Recv.At, Keys: []*code.Place{m.Recv.At, m.Send.At}, AnySize: true, Message: fmt.Sprintf(
		"with %d ranks, rank %d's %s takes %d elements, but rank %d's %s at %s sends %d, so NewExchange fails with ErrMismatch; make the lengths agree exactly",
		t.Size, m.Recv.Comm.Owner.Proc.ID, m.Recv.Call.Name, room, m.Send.Comm.Owner.Proc.ID, m.Send.Call.Name, m.Send.At, sent)}
	f.Note(m.Send.At, "its partner is described here")
	t.Report(f)
}
