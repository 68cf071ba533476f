package deadlock

import (
	"cmp"
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// Mispaired reports a transfer of an exchange that has no partner.
func (c *check) Mispaired(t model.Thread, m model.Mispairing) {
	if m.Send != nil && m.Recv != nil {
		return
	}
	lonely, way := cmp.Or(m.Send, m.Recv), "from"
	if lonely.Sending {
		way = "to"
	}
	peer := lonely.Comm.Members[lonely.Peer.N].Owner.Proc.ID
	f := finding.Fault{Check: name, At: lonely.At, Keys: []*code.Place{lonely.At}, AnySize: true}
	advice := "check the peer and tag on both sides"
	if other := m.Nearest; other != nil {
		advice = fmt.Sprintf("rank %d's %s at %s has the tag %d and no partner either, so use one tag for both", peer, other.Call.Name, other.At, other.Tag.N)
		if other.Call.Field != lonely.Call.Field {
			advice = fmt.Sprintf("it does not match rank %d's %s at %s, so use one field on both sides", peer, other.Call.Name, other.At)
		}
		f.Keys = append(f.Keys, other.At)
		f.Note(other.At, "this transfer has no partner either")
	}
	f.Message = fmt.Sprintf("with %d ranks, rank %d's %s %s rank %d with the tag %d has no partner, so NewExchange fails with ErrMismatch; %s",
		t.Size, lonely.Comm.Owner.Proc.ID, lonely.Call.Name, way, peer, lonely.Tag.N, advice)
	t.Report(f)
}

// runAdvice is for a hang that a run of an exchange is part of.
func runAdvice(q *model.Request) string {
	return fmt.Sprintf("the exchange from %s completes only once each peer has started it, so start it as often on every rank, "+
		"and before any call that waits for those peers", q.Exchange.At)
}
