package deadlock

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Two ranks' unknown lengths may well be equal, as those of a shared face are. But ranks
// that tell each other their counts expect them to differ.

// A count is an unknown number of a rank's own.
type count struct {
	rank *model.Rank
	id   uint64
}

// counts holds what the ranks have done with theirs.
type counts struct {
	told map[count]bool   // sent as a message
	sent map[count]uint64 // the site of the send of which it is the length
}

func (c *counts) noteSend(q *model.Request) {
	if n := q.Number(); n.Kind == value.KindUnknown && n.Why != nil {
		c.told[count{q.Comm.Owner, n.Hash()}] = true
	}
	if n := q.Send.Length; n.Kind == value.KindUnknown {
		c.sent[count{q.Comm.Owner, n.Hash()}] = q.At.Site
	}
}

// isTold reports whether a length is, or is a multiple of, a count that its rank has sent.
func (c *counts) isTold(k *model.Rank, n value.Value) bool {
	e, _ := n.P.(*value.Expr)
	return c.told[count{k, n.Hash()}] || e != nil && (e.X.IsConstant() && c.told[count{k, e.Y.Hash()}] || e.Y.IsConstant() && c.told[count{k, e.X.Hash()}])
}

// checkRoom reports a receive whose buffer is as long as the rank's own message from the same send.
func (c *counts) checkRoom(t model.Thread, recv *model.Request) {
	send := recv.Partner
	room, length := recv.Recv.Length, send.Send.Length
	if recv.Recv.Shape != code.ShapeSlice || value.Same(room, length) || c.sent[count{t.Rank, room.Hash()}] != send.At.Site ||
		!c.isTold(t.Rank, room) || !c.isTold(send.Comm.Owner, length) || t.Frame.Guessing() {
		return
	}
	f := finding.Fault{Check: name, At: recv.At, Keys: []*code.Place{recv.At, send.At}, Plain: true, Message: fmt.Sprintf(
		"the buffer of %s is as long as what this rank sends at %s, so a longer message fails with ErrTruncated; size it by the count that the peer has sent",
		recv.Call.Name, send.At)}
	f.Note(send.At, "the message is sent here")
	t.Report(f)
}
