package deadlock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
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

func describeHang(chain []*model.Request) finding.Fault {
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
	for _, k := range ranks {
		if q := k.BlockedOn(); q != nil && q.Entry == nil {
			f.Keys = append(f.Keys, q.At)
		}
	}
	if m := first.Awaited(); m.Owner.BlockedOn() == nil {
		b.WriteString(", which has finished")
	}
	if f.Message = b.String() + "; " + advice(chain); first.Comm.Owner.IsEager() {
		f.Message = "if sends are buffered, then " + b.String() + "; an earlier receive from AnySource can take its message, so name the source there or use another tag"
	}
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

func advice(chain []*model.Request) string {
	q, next := chain[0], chain[0].Awaited().Owner.BlockedOn()
	all := func(f func(*model.Request) bool) bool {
		return !slices.ContainsFunc(chain, func(q *model.Request) bool { return !f(q) })
	}
	verb, other := "receive", "send"
	if q.Sending {
		verb, other = other, verb
	}
	if run := slices.IndexFunc(chain, func(q *model.Request) bool { return q.Exchange != nil }); run >= 0 {
		return runAdvice(chain[run])
	}
	switch near := counterpart(q); {
	case near != nil:
		return nearMiss(q, near)
	case next == nil:
		return fmt.Sprintf("no %s matches this %s, so check its peer, tag and communicator, and how often each side runs", other, verb)
	case next.Entry == nil && next.Sending != q.Sending && len(chain) == 2:
		return nearMiss(q, next)
	case all(func(q *model.Request) bool { return q.Sending }):
		if all(func(q *model.Request) bool { return !q.Call.Synchronous }) {
			return "this works only while messages are small enough to be buffered, so use Sendrecv, or start the receive first with Irecv"
		}
		return "use Sendrecv, or start the receive first with Irecv"
	case all(func(q *model.Request) bool { return q.Entry == nil && !q.Sending }):
		return "nobody has sent, so send even when there is nothing to tell, and before the receive, with Sendrecv or Isend"
	case !all(func(q *model.Request) bool { return q.Entry == nil }):
		return fmt.Sprintf("match the %s on the same side of the collective, or start it without blocking and wait after", verb)
	}
	return fmt.Sprintf("check the peer and tag of each %s and %s, and their order", verb, other)
}

// counterpart returns the unmatched request that the awaited rank has started the other way, or nil.
func counterpart(q *model.Request) *model.Request {
	for _, other := range q.Awaited().Owner.Pending {
		if other.Entry == nil && other.Sending != q.Sending && other.Unmatched() && other.Awaited().Owner == q.Comm.Owner {
			return other
		}
	}
	return nil
}

// nearMiss says why a send and a receive that wait for each other do not match.
func nearMiss(send, recv *model.Request) string {
	if recv.Sending {
		send, recv = recv, send
	}
	switch {
	case send.Comm.Group != recv.Comm.Group:
		return "the two use different communicators, so use one for both"
	case send.Call.Field != recv.Call.Field && !recv.Call.AnyField():
		return fmt.Sprintf("%s does not match %s, so use one field on both sides, in the same order", send.Call.Name, recv.Call.Name)
	case send.Tag.Kind == value.KindInt && recv.Tag.Kind == value.KindInt && recv.Tag.N != calls.AnyTag:
		return fmt.Sprintf("the send has tag %d and the receive tag %d, so use the same tags in the same order", send.Tag.N, recv.Tag.N)
	}
	return "the tags differ, so use the same tags in the same order"
}
