package deadlock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// witness follows who waits for whom from q. It returns the requests from a send
// or a receive up to a rank that has left, or once round a cycle. In a library it
// leaves out what a client or a server does when it is called on every rank.
func witness(q *model.Request) (chain []*model.Request, ok bool) {
	whole := q.Comm.Owner.Replay.Whole
	for {
		chain = append(chain, q)
		m := q.Awaited()
		q = m.Owner.BlockedOn()
		if start := slices.Index(chain, q); start >= 0 {
			chain = chain[start:]
			first := -1 // the one that has waited longest is nearest to the mistake
			for i, q := range chain {
				if q.Entry == nil && (first < 0 || q.Started < chain[first].Started) {
					first = i
				}
			}
			if first < 0 {
				return nil, false
			}
			return slices.Concat(chain[first:], chain[:first]), whole || len(chain) > 1 && !slices.ContainsFunc(chain, (*model.Request).FromAny)
		}
		if q == nil {
			last := chain[len(chain)-1:]
			return last, m.Left() && last[0].Entry == nil && (whole || m.Owner.Talked && !last[0].FromAny())
		}
	}
}

func (c *check) describeHang(chain []*model.Request) finding.Fault {
	first := chain[0]
	ranks := first.Comm.Owner.Ranks
	f := finding.Fault{Check: name, At: first.At, AnySize: true}
	f.Plain = len(chain) == 1 && first.Awaited() == first.Comm.Member && !first.Peer.Is(value.Settings)
	var b strings.Builder
	fmt.Fprintf(&b, "with %d ranks, rank %d", len(ranks), first.Comm.Owner.Proc.ID)
	for i, q := range chain {
		t, _ := q.Comm.Owner.Blocker()
		if i > 0 {
			b.WriteString(", which")
		}
		fmt.Fprintf(&b, " waits at %s for %s", t.Waiting.At, whom(q))
		if i > 0 || t.Waiting.At.Site != q.At.Site {
			f.Note(t.Waiting.At, fmt.Sprintf("rank %d waits here, in %s", t.ID, q.Call.Name))
		}
	}
	f.Keys = []*code.Place{first.At}
	if h := first.Comm.Owner.Replay.First; h != nil {
		f.Keys = append(f.Keys, h.At) // another check may have blamed that branch
	}
	for _, k := range ranks {
		if q := k.BlockedOn(); q != nil && q.Entry == nil {
			f.Keys = append(f.Keys, q.At)
		}
	}
	if m := first.Awaited(); m.Owner.BlockedOn() == nil {
		b.WriteString(", which has finished")
	}
	if first.Comm.Owner.IsEager() {
		f.Message = "if sends are buffered, then " + b.String() + "; an earlier receive from AnySource can take its message, so name the source there or use another tag"
		return f
	}
	if branch, call := passedOver(first); branch != nil {
		fmt.Fprintf(&b, "; the test at %s has kept rank %d from the %s at %s", branch, first.Awaited().Owner.Proc.ID, opposite(first), call)
		f.Note(branch, "this condition skips the "+opposite(first))
	} else if h := first.Comm.Owner.Replay.First; h != nil && h.Why != nil {
		fmt.Fprintf(&b, "; the ranks have parted at %s, which depends on %s", h.At, h.Why.Name(h.At))
		f.Note(h.At, "this condition depends on "+h.Why.What)
	}
	text, late := b.String()+"; "+advice(chain), &lateReceive{send: first}
	if c.late == nil && isSendCycle(chain) {
		c.late = late
	}
	f.Hindsight = func() string { return text + late.at.Phrase(" (it now starts at %s)") }
	return f
}

func whom(q *model.Request) string {
	m := q.Awaited()
	switch {
	case q.Entry == nil && q.FromAny():
		return fmt.Sprintf("any rank, such as rank %d", m.Owner.Proc.ID)
	case m == q.Comm.Member:
		return "itself"
	}
	return fmt.Sprintf("rank %d", m.Owner.Proc.ID)
}
