package replay

import (
	"fmt"
	"go/token"
	"math/bits"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// An envelope is what matching looks at, and what it leaves for a receive.
type envelope struct {
	sending   bool
	peer, tag value
	data      data
	partner   *request // the send that a receive or a probe has met
	expects   bool     // the code takes the call's error apart
}

func (q *request) isNull() bool { return q.entry == nil && same(q.peer, integer(calls.ProcNull)) }

func (q *request) fromAny() bool { return !q.sending && same(q.peer, integer(calls.AnySource)) }

func (t *thread) pointToPoint(o *operation) value {
	t.talked = true
	t.checkOpen(o)
	var reqs []*request
	if o.call.Has(calls.Source) {
		reqs = append(reqs, t.newTransfer(o, false))
	}
	if o.call.Has(calls.Dest) {
		reqs = append(reqs, t.newTransfer(o, true))
	}
	t.checkBuffers(o)
	if t.lend(o); t.halt != running {
		return value{}
	}
	if o.refused || o.comm.alias {
		t.loosen()
	}
	if o.call.Kind == calls.Probe {
		return t.probe(o, reqs[0])
	}
	for _, q := range reqs {
		t.post(q)
	}
	first := reqs[0]
	if first.blamed = o.refused; o.call.Nonblocking {
		return t.launch(first)
	}
	err := t.waitFor(o.invocation, reqs, false)
	if t.halt != running {
		return value{}
	}
	if o.call.Kind == calls.Take {
		t.complete(first)
		return tuple(handle(t.frame.moment(), first), first.status, err)
	}
	received := t.complete(first)
	return o.returns(received, first.status, err)
}

// returns shapes what an operation gives as its function returns it.
func (o *operation) returns(received, status, err value) value {
	return o.shape(func(letter byte, i int) value {
		switch {
		case letter == code.ResultError && i == len(o.results)-1:
			return err
		case letter == code.ResultStatus && (i > 0 || o.call.Args[calls.Recv] != calls.InResult):
			return status
		}
		return received
	})
}

func (t *thread) newTransfer(o *operation, sending bool) *request {
	q := &request{call: o.call, at: o.at, comm: o.comm, started: t.steps}
	q.sending, q.expects = sending, o.flags&code.ErrorExpected != 0
	b := o.recv
	if sending {
		q.peer, q.tag = t.checkRank(o, calls.Dest, "destination"), t.checkTag(o, calls.SendTag)
		b, q.send, t.sent = o.send, o.send, true
	} else {
		q.peer, q.tag = t.checkRank(o, calls.Source, "source"), t.checkTag(o, calls.RecvTag)
		q.recv, t.asked = o.recv, true
	}
	switch {
	case q.isNull():
		q.done, b.idle = true, true
	case o.comm.opaque():
		q.done = true
	case q.peer.kind != kInt:
		t.loosen()
	}
	return q
}

// post matches a send or a receive, or queues it.
func (t *thread) post(q *request) {
	if q.done || t.loose {
		return
	}
	receiver := q.comm.member
	if q.sending {
		q.data, receiver = t.read(q.send), q.comm.members[q.peer.n]
	} else if q.fromAny() {
		t.offer(option{key: reversed, choice: 1, site: reversed})
		t.noteRace(q.recv.length, q)
	}
	own, others := &receiver.recvs, &receiver.sends
	if q.sending {
		own, others = others, own
	}
	i := t.findMatch(q, *others)
	if i < 0 {
		*own = append(*own, q)
		return
	}
	send, recv := q, (*others)[i]
	if *others = slices.Delete(*others, i, i+1); !q.sending {
		send, recv = recv, send
	}
	send.done, recv.done, recv.partner = true, true, send
	t.idlePolls = 0
	t.checkPair(send, recv)
}

// findMatch returns the index of the first of the others that q matches, or -1.
func (r *run) findMatch(q *request, others []*request) int {
	r.steps += len(others)
	return slices.IndexFunc(others, func(other *request) bool {
		send, recv := q, other
		if !q.sending {
			send, recv = other, q
		}
		if send.call.Field != recv.call.Field || !recv.fromAny() && recv.peer.n != int64(send.comm.index) {
			return false
		}
		if same(recv.tag, integer(calls.AnyTag)) {
			return true
		}
		d, ok := distance(send.tag, recv.tag)
		if !ok {
			r.loosen()
		}
		return ok && d == 0
	})
}

// withdraw takes back a send or a receive that nothing has matched.
func (q *request) withdraw() {
	if q.ready() {
		return
	}
	q.done, q.cancelled = true, true
	isThis := func(other *request) bool { return other == q }
	for _, m := range q.comm.members {
		m.sends, m.recvs = slices.DeleteFunc(m.sends, isThis), slices.DeleteFunc(m.recvs, isThis)
	}
}

// checkPair compares the types and lengths of a send and its receive.
func (t *thread) checkPair(send, recv *request) {
	f := fault{at: recv.at, keys: []*place{recv.at, send.at}}
	sent, sentKnown := units(send.data.length, send.data.per)
	room, roomKnown := recv.recv.fixed()
	if s, ok := send.data.elems.part(0).p.(*slice); ok && recv.recv.span != nil { // of generated wrappers
		sent, sentKnown = units(s.length, 1)
		room, roomKnown = units(recv.recv.span.length, 1)
	}
	switch {
	case code.Disagree(send.send.Buffer, recv.recv.Buffer):
		f.check = BufType
		f.message = fmt.Sprintf("%s receives elements of type %s, but the matching %s at %s sends %s, so it fails with ErrType; "+
			"use one type on both sides", recv.call.Name, recv.recv.Elem, send.call.Name, send.at, send.send.Elem)
	case sentKnown && roomKnown && sent > room:
		f.check, f.anySize = Deadlock, true
		f.message = fmt.Sprintf("with %d ranks, rank %d sends %d elements at %s, but rank %d has room for %d at %s, "+
			"so %s fails with ErrTruncated; make the lengths agree, or receive through a pointer to a slice",
			t.size, send.comm.owner.id, sent, send.at, recv.comm.owner.id, room, recv.at, recv.call.Name)
	case recv.recv.Shape == code.ShapeSlice && send.data.per == recv.recv.per && before(recv.recv.length, send.data.length, 1):
		f.check, f.anySize = Deadlock, true
		f.message = fmt.Sprintf("with %d ranks, rank %d sends more elements at %s than rank %d has room for at %s, "+
			"so %s fails with ErrTruncated; make the lengths agree, or receive through a pointer to a slice",
			t.size, send.comm.owner.id, send.at, recv.comm.owner.id, recv.at, recv.call.Name)
	default:
		return
	}
	if f.note(send.at, "the message is sent here"); t.paired() && !recv.expects {
		t.report(f)
	}
	recv.partner = nil
	t.loosen()
}

func (t *thread) deliverMessage(q *request) value {
	switch {
	case q.isNull():
		q.status = tuple(q.peer, integer(calls.AnyTag))
		return value{}
	case q.partner == nil:
		q.status = t.murkyValue()
		return t.spoil(q.recv)
	}
	mark := t.received(q)
	if o := q.recv.object(); o != nil {
		o.filledBy = q
	}
	return t.write(q.recv, q.partner.data, mark)
}

// deliverTaken is Message.Recv.
func (t *thread) deliverTaken(c *invocation) value {
	o := &operation{invocation: c, at: t.here(), send: t.buffer(c, calls.Send), recv: t.buffer(c, calls.Recv)}
	t.checkBuffers(o)
	t.lend(o)
	q := &request{call: c.call, at: o.at, recv: o.recv}
	if taken, ok := t.settle(c.args[0]).p.(*request); ok && !o.refused {
		q.comm, q.envelope = taken.comm, taken.envelope
	}
	if q.partner != nil {
		t.checkPair(q.partner, q)
	}
	t.deliverMessage(q)
	return tuple(q.status)
}

// received sets the status of a receive or a probe, and returns what marks its data.
// An unknown that a named rank sent keeps its origin: it may be the same on all ranks.
func (t *thread) received(q *request) func(value) value {
	send := q.partner
	why := &origin{what: "a message from another rank", at: q.at}
	if q.fromAny() {
		why.what, why.from = "which rank's message came first", q
		t.senders[q.at.site] |= 1 << send.comm.owner.id
	}
	mark := func(v value) value {
		if v.marks &^= counting; v.isConstant() || why.from != nil {
			v.why = why
		}
		return v
	}
	d := send.data
	count := binary(token.MUL, code.Int64, d.length, integer(d.per))
	if d.per == 0 {
		count = derive(saltLen, d.elems).with(natural | murky)
	}
	q.status = tuple(mark(integer(int64(send.comm.index))), mark(send.tag), mark(count))
	return mark
}

func (t *thread) probe(o *operation, q *request) value {
	arrived := func() bool {
		if i := t.findMatch(q, q.comm.sends); i >= 0 {
			q.partner = q.comm.sends[i]
		}
		return q.partner != nil || q.ready()
	}
	found := t.await(&wait{ready: arrived, requests: []*request{q}, patient: o.call.Nonblocking || o.comm.cancellable})
	switch {
	case t.halt != running:
		return value{}
	case !found && !o.call.Nonblocking:
		t.loosen()
		fallthrough
	case found && q.partner == nil:
		return t.murkyResults(o.invocation)
	case found:
		t.received(q)
	}
	if o.call.Nonblocking {
		return tuple(q.status, boolean(found).because(&origin{what: "whether a message has come yet", at: o.at}))
	}
	return tuple(q.status)
}

// A race is a size and its payload, each taken from whichever rank comes first.
type race struct{ size, payload *request }

func (t *thread) noteRace(length value, payload *request) {
	if why := length.why; why != nil && why.from != nil && why.from.at.site != payload.at.site && why.from.comm.member == payload.comm.member {
		t.races = append(t.races, race{why.from, payload})
	}
}

// checkPayloadUse looks at a received slice that is cut to a length.
func (t *thread) checkPayloadUse(s *slice, length value) {
	if q := s.array.obj.filledBy; q != nil && q.fromAny() && length.why != nil && length.why.from != nil && t.speculating == 0 &&
		length.why.from.recv.object() != s.array.obj {
		t.noteRace(length, q)
	}
}

func (r *run) reportRaces() {
	for _, c := range r.races {
		// A tag that depends on the first message, or a rank that waits its turn, keeps senders apart.
		if bits.OnesCount64(r.senders[c.size.at.site]) < 2 || c.payload.tag.why != nil {
			continue
		}
		f := fault{check: Deadlock, at: c.payload.at, keys: []*place{c.payload.at, c.size.at}, message: fmt.Sprintf(
			"with %d ranks, rank %d takes a size from AnySource at %s and then the payload from AnySource at %s, "+
				"so the two can come from different ranks; receive the payload from the Source in the first status",
			r.size, c.size.comm.owner.id, c.size.at, c.payload.at)}
		f.note(c.size.at, "the size comes from here")
		r.report(f)
	}
}
