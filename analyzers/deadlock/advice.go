package deadlock

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func direction(sending bool) string {
	if sending {
		return "send"
	}
	return "receive"
}

func opposite(q *model.Request) string { return direction(!q.Sending) }

func advice(chain []*model.Request) string {
	q, next := chain[0], chain[0].Awaited().Owner.BlockedOn()
	all := func(f func(*model.Request) bool) bool {
		return !slices.ContainsFunc(chain, func(q *model.Request) bool { return !f(q) })
	}
	verb, other := direction(q.Sending), opposite(q)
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
	case isSendCycle(chain):
		const receiveFirst = "use Sendrecv, or start the receive first with Irecv"
		if all(func(q *model.Request) bool { return !q.Call.Synchronous }) {
			return "this works only while messages are small enough to be buffered, so " + receiveFirst
		}
		return receiveFirst
	case all(func(q *model.Request) bool { return q.Entry == nil && !q.Sending }):
		return "nobody has sent, so send even when there is nothing to tell, and before the receive, with Sendrecv or Isend"
	case !all(func(q *model.Request) bool { return q.Entry == nil }):
		return fmt.Sprintf("match the %s on the same side of the collective, or start it without blocking and wait after", verb)
	}
	return fmt.Sprintf("check the peer and tag of each %s and %s, and their order", verb, other)
}

// isSendCycle reports whether each rank waits in a send, and none has started the receive for the first.
func isSendCycle(chain []*model.Request) bool {
	first := chain[0]
	return counterpart(first) == nil && first.Awaited().Owner.BlockedOn() != nil && !slices.ContainsFunc(chain, func(q *model.Request) bool { return !q.Sending })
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
		return fmt.Sprintf("the send at %s and the receive at %s use different communicators, so use one for both", send.At, recv.At)
	case send.Call.Field != recv.Call.Field && !recv.Call.AnyField():
		return fmt.Sprintf("%s at %s does not match %s at %s, so use one field on both sides, in the same order", send.Call.Name, send.At, recv.Call.Name, recv.At)
	case send.Tag.Kind == value.KindInt && recv.Tag.Kind == value.KindInt && recv.Tag.N != calls.AnyTag:
		return fmt.Sprintf("the send at %s has tag %d and the receive at %s tag %d, so use the same tags in the same order",
			supplied(send, calls.SendTag), send.Tag.N, supplied(recv, calls.RecvTag), recv.Tag.N)
	}
	return fmt.Sprintf("the tags at %s and %s differ, so use the same tags in the same order", supplied(send, calls.SendTag), supplied(recv, calls.RecvTag))
}

// supplied names the line of a call, and that of the caller who decides its argument in a role.
func supplied(q *model.Request, role calls.Role) string {
	if i := int(q.Call.Args[role]); i > 0 {
		return q.At.From(q.At.Supplier(i))
	}
	return q.At.String()
}

// A lateReceive is the one that a blocked send would have met, had its peer got that far.
type lateReceive struct {
	send *model.Request
	at   *code.Place
}

func (l *lateReceive) note(q *model.Request) {
	if l != nil && l.at == nil && !q.Sending && q.Comm.Member == l.send.Awaited() && q.Call.Field == l.send.Call.Field && value.Same(q.Tag, l.send.Tag) {
		l.at = q.At
	}
}
