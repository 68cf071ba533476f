package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
)

// unstick judges a run in which no thread can move, and reports whether it goes on.
// A stuck message may be the effect of a skipped collective, so the witness is held
// back while the run goes on with messages that complete at once.
func (r *run) unstick() bool {
	if r.aborted {
		return false
	}
	for _, k := range r.ranks {
		if q := k.blockedOn(); q != nil && q.entry == nil && !r.loose {
			if chain, ok := r.witness(q); ok && r.paired() {
				r.hung, r.provisional = true, append(r.provisional, provisional{fault: r.deadlock(chain)})
			}
			r.loosen()
			return true
		}
	}
	r.findMismatch()
	return false
}

// blocker returns a thread of the rank that waits for another rank, with the
// request that it needs. It prefers a send or a receive, and the rank's first thread.
func (k *rank) blocker() (t *thread, q *request) {
	for _, other := range k.threads {
		if !other.live() || other.waiting == nil || k.finished {
			continue
		}
		for _, req := range other.waiting.requests {
			if !req.ready() && (q == nil || q.entry != nil && req.entry == nil) {
				t, q = other, req
			}
		}
	}
	return t, q
}

func (k *rank) blockedOn() *request {
	_, q := k.blocker()
	return q
}

// awaited returns a member that q waits for, one that is itself blocked if there is a choice.
func (q *request) awaited() *member {
	if q.entry == nil && !q.fromAny() {
		return q.comm.members[q.peer.n]
	}
	found := q.comm.member
	for i, m := range q.comm.members {
		if m == q.comm.member || q.entry != nil && q.entry.round.entries[i] != nil {
			continue
		}
		if found == q.comm.member || found.owner.blockedOn() == nil && m.owner.blockedOn() != nil {
			found = m
		}
	}
	return found
}

// witness follows who waits for whom from q. It returns the requests from a send
// or a receive up to a rank that has left, or once round a cycle. In a library it
// leaves out what a client or a server does when it is called on every rank.
func (r *run) witness(q *request) (chain []*request, ok bool) {
	for {
		chain = append(chain, q)
		m := q.awaited()
		q = m.owner.blockedOn()
		if start := slices.Index(chain, q); start >= 0 {
			chain = chain[start:]
			first := -1 // the one that has waited longest is nearest to the mistake
			for i, q := range chain {
				if q.entry == nil && (first < 0 || q.started < chain[first].started) {
					first = i
				}
			}
			if first < 0 {
				return nil, false
			}
			return slices.Concat(chain[first:], chain[:first]), r.entry.Whole || len(chain) > 1 && !slices.ContainsFunc(chain, (*request).fromAny)
		}
		if q == nil {
			last := chain[len(chain)-1:]
			return last, m.left() && last[0].entry == nil && (r.entry.Whole || m.owner.talked && !last[0].fromAny())
		}
	}
}

func (r *run) deadlock(chain []*request) fault {
	first := chain[0]
	f := fault{check: Deadlock, at: first.at, anySize: true}
	var b strings.Builder
	fmt.Fprintf(&b, "with %d ranks, rank %d", r.size, first.comm.owner.id)
	for i, q := range chain {
		t, _ := q.comm.owner.blocker()
		if i > 0 {
			b.WriteString(", which")
		}
		fmt.Fprintf(&b, " waits at %s for %s", t.waiting.at, q.whom())
		if i > 0 || t.waiting.at.site != q.at.site {
			f.note(t.waiting.at, fmt.Sprintf("rank %d waits here, in %s", t.id, q.call.Name))
		}
	}
	f.keys = []*place{first.at}
	for _, k := range r.ranks {
		if q := k.blockedOn(); q != nil && q.entry == nil {
			f.keys = append(f.keys, q.at)
		}
	}
	if m := first.awaited(); m.owner.blockedOn() == nil {
		b.WriteString(", which has finished")
	}
	f.message = b.String() + "; " + advice(chain)
	return f
}

func (q *request) whom() string {
	m := q.awaited()
	switch {
	case q.entry == nil && q.fromAny():
		return fmt.Sprintf("any rank, such as rank %d", m.owner.id)
	case m == q.comm.member:
		return "itself"
	}
	return fmt.Sprintf("rank %d", m.owner.id)
}

func advice(chain []*request) string {
	q, next := chain[0], chain[0].awaited().owner.blockedOn()
	all := func(f func(*request) bool) bool {
		return !slices.ContainsFunc(chain, func(q *request) bool { return !f(q) })
	}
	verb, other := "receive", "send"
	if q.sending {
		verb, other = other, verb
	}
	switch {
	case next == nil:
		return fmt.Sprintf("no %s matches this %s, so check its peer, tag and communicator, and how often each side runs", other, verb)
	case next.entry == nil && next.sending != q.sending && len(chain) == 2:
		return nearMiss(q, next)
	case all(func(q *request) bool { return q.sending }):
		if all(func(q *request) bool { return !q.call.Synchronous }) {
			return "this works only while messages are small enough to be buffered, so use Sendrecv, or start the receive first with Irecv"
		}
		return "use Sendrecv, or start the receive first with Irecv"
	case all(func(q *request) bool { return q.entry == nil && !q.sending }):
		return "nobody sends first, so use Sendrecv, or start the send first with Isend"
	case !all(func(q *request) bool { return q.entry == nil }):
		return fmt.Sprintf("match the %s on the same side of the collective, or start it without blocking and wait after", verb)
	}
	return fmt.Sprintf("check the peer and tag of each %s and %s, and their order", verb, other)
}

// nearMiss says why a send and a receive that wait for each other do not match.
func nearMiss(send, recv *request) string {
	if recv.sending {
		send, recv = recv, send
	}
	switch {
	case send.comm.group != recv.comm.group:
		return "the two use different communicators, so use one for both"
	case send.call.Field != recv.call.Field:
		return fmt.Sprintf("%s does not match %s, so use one field on both sides, in the same order", send.call.Name, recv.call.Name)
	case send.tag.kind == kInt && recv.tag.kind == kInt && recv.tag.n != calls.AnyTag:
		return fmt.Sprintf("the send has tag %d and the receive tag %d, so use the same tags in the same order", send.tag.n, recv.tag.n)
	}
	return "the tags differ, so use the same tags in the same order"
}
