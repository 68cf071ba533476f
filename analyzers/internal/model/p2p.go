package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// An envelope is what matching looks at, and what it leaves for a receive.
type envelope struct {
	Sending   bool
	Peer, Tag value.Value
	data      Data
	Partner   *Request // the send that a receive or a probe has met
	Literal   bool     // the source has its tag as a constant
	clock     Clock    // of a send
	expects   bool     // the code takes the call's error apart
}

func (q *Request) isNull() bool {
	return q.Entry == nil && value.Same(q.Peer, value.Int(calls.ProcNull))
}

func (q *Request) FromAny() bool { return !q.Sending && value.Same(q.Peer, value.Int(calls.AnySource)) }

// Number returns what a posted send holds if that is one element, and else zero.
func (q *Request) Number() value.Value {
	if !value.Same(q.data.length, value.Int(1)) {
		return value.Value{}
	}
	return q.data.Elems.Part(0)
}

func (t Thread) pointToPoint(o *Operation) value.Value {
	t.checkOpen(o)
	var reqs []*Request
	if o.Call.Has(calls.Source) {
		reqs = append(reqs, t.newTransfer(o, false))
	}
	if o.Call.Has(calls.Dest) {
		reqs = append(reqs, t.newTransfer(o, true))
	}
	t.checkBuffers(o)
	if t.lend(o); t.Halt != interp.Running {
		return value.Value{}
	}
	if o.Comm.alias {
		t.Loosen(unknownComm)
	} else if o.refused {
		o.Comm.loosen("an earlier call on its communicator is refused")
	}
	for _, q := range reqs {
		t.Talked = t.Talked || !value.Same(q.Peer, value.Int(int64(o.Comm.Index))) || q.Peer.Is(value.FromRank)
		t.account(o.At, q.unpaired())
		t.noteTopic(q)
		for _, watcher := range t.observers {
			watcher.Addressed(t, q)
		}
	}
	if o.Call.Kind == calls.Probe {
		return t.probe(o, reqs[0])
	}
	for _, q := range reqs {
		t.post(q)
	}
	first := reqs[0]
	if first.Refused = o.refused; o.Call.Nonblocking {
		return t.launch(first)
	}
	err := t.waitFor(o.RuntimeCall, reqs, false)
	if t.Halt != interp.Running {
		return value.Value{}
	}
	if o.Call.Kind == calls.Take {
		t.complete(first)
		return value.Tuple(value.Handle(t.Frame.Moment(), first), first.status, err)
	}
	received := t.complete(first)
	if o.Call.AnyField() {
		received = t.anyField(o, first, received)
	}
	return o.returns(received, first.status, err)
}

func (t Thread) newTransfer(o *Operation, sending bool) *Request {
	q := &Request{Call: o.Call, At: o.At, Comm: o.Comm, Since: t.Now(), Started: t.Steps, Guessed: t.Frame.Guessing()}
	q.Sending, q.expects = sending, o.Expected()
	b := o.Recv
	if sending {
		q.Peer, q.Tag = t.checkRank(o, calls.Dest), t.checkTag(o, calls.SendTag)
		b, q.Send, t.sent, q.Literal = o.Send, o.Send, true, t.IsLiteral(o, calls.SendTag)
	} else {
		q.Peer, q.Tag = t.checkRank(o, calls.Source), t.checkTag(o, calls.RecvTag)
		q.Recv, t.asked, q.Literal = o.Recv, true, t.IsLiteral(o, calls.RecvTag)
		if o.Call.AnyField() {
			q.Tag = value.Int(calls.AnyTag)
		}
	}
	switch {
	case q.isNull():
		q.done, b.Idle = true, true
	case o.Comm.opaque():
		q.done = true
	case q.Peer.Kind != value.KindInt:
		q.loosen("replay does not know the peer of a message with its tag")
	}
	if o.Call.AnyField() {
		o.Comm.slack().anyField = true
	} else if value.Same(q.Tag, value.Int(calls.AnyTag)) {
		o.Comm.slack().anyTag[o.Call.Field] = true
	}
	return q
}

// post matches a send or a receive, or queues it.
func (t Thread) post(q *Request) {
	if q.done || q.unpaired() != "" {
		return
	}
	receiver := q.Comm.Member
	if !q.FromAny() {
		t.NotePeer(q.Comm.Members[q.Peer.N].Owner.Proc.ID)
	}
	if q.Sending {
		q.clock = t.publish()
		q.data, receiver = t.read(q.Send), q.Comm.Members[q.Peer.N]
	} else if q.FromAny() {
		t.Offer(plan.Option{Key: plan.Reversed, Choice: 1, Site: plan.Reversed})
	}
	for _, o := range t.observers {
		o.Posted(t, q)
	}
	t.stirred[q.Comm.Group] = true
	own, others := &receiver.recvs, &receiver.sends
	if q.Sending {
		own, others = others, own
	}
	i := t.findMatch(q, *others)
	if !q.Sending {
		if t.noteReceive(q); t.IsEager() && q.FromAny() {
			i = t.latestSender(q)
		}
	}
	if i < 0 {
		q.done = q.Sending && !q.Call.Synchronous && t.IsEager()
		*own = append(*own, q)
		return
	}
	send, recv := q, (*others)[i]
	if *others = slices.Delete(*others, i, i+1); !q.Sending {
		send, recv = recv, send
	}
	send.done, recv.done, recv.Partner = true, true, send
	t.IdlePolls = 0
	t.checkPair(send, recv)
}

// findMatch returns the index of the first of the others that q matches, or -1.
func (j *Job) findMatch(q *Request, others []*Request) int {
	j.Replay.Steps += len(others)
	return slices.IndexFunc(others, func(other *Request) bool {
		send, recv := q, other
		if !q.Sending {
			send, recv = other, q
		}
		if send.Call.Field != recv.Call.Field && !recv.Call.AnyField() || other.unpaired() != "" || !recv.FromAny() && recv.Peer.N != int64(send.Comm.Index) {
			return false
		}
		if value.Same(recv.Tag, value.Int(calls.AnyTag)) {
			return true
		}
		d, ok := value.Distance(send.Tag, recv.Tag)
		if !ok {
			q.Comm.loosen("replay can't tell the tags on its communicator apart")
		}
		return ok && d == 0
	})
}

// withdraw takes back a send or a receive that nothing has matched.
func (q *Request) withdraw() {
	if q.ready() {
		return
	}
	q.done, q.Cancelled = true, true
	isThis := func(other *Request) bool { return other == q }
	for _, m := range q.Comm.Members {
		m.sends, m.recvs = slices.DeleteFunc(m.sends, isThis), slices.DeleteFunc(m.recvs, isThis)
	}
}

// A Rejection is a message that is of another type than its receive, or too long for it.
type Rejection struct {
	Send, Recv *Request
	WrongType  bool
	Sent, Room int64 // in elements; both are 0 if replay knows only that more is sent
}

// checkPair compares the types and lengths of a send and its receive.
func (t Thread) checkPair(send, recv *Request) {
	r := Rejection{Send: send, Recv: recv}
	sent, sentKnown := units(send.data.length, send.data.per)
	room, roomKnown := recv.Recv.fixed()
	if s, ok := send.data.Elems.Part(0).P.(*value.Slice); ok && recv.Recv.isList() { // of generated wrappers
		sent, sentKnown = units(s.Length, 1)
		room, roomKnown = units(recv.Recv.room(), 1)
	}
	starved := recv.Recv.hasNoRoom() && !recv.Guessed && t.Known(send.data.length).Kind == value.KindUnknown
	switch {
	case send.Send.isEmpty():
		return
	case code.Disagree(send.Send.Buffer, recv.Recv.Buffer):
		r.WrongType = true
	case sentKnown && roomKnown && sent > room:
		r.Sent, r.Room = sent, room
	case recv.Recv.Shape == code.ShapeSlice && send.data.per == recv.Recv.per && value.Before(recv.Recv.Length, send.data.length, 1):
	case starved:
	default:
		return
	}
	if (t.PairedFor(send, recv) || starved && t.Whole) && !recv.expects {
		for _, o := range t.observers {
			o.Rejected(t, r)
		}
	}
	recv.Partner = nil
	recv.loosen("an earlier message with its tag does not fit its receive")
}

func (t Thread) deliverMessage(q *Request) value.Value {
	switch {
	case q.isNull():
		q.status = value.Tuple(q.Peer, value.Int(calls.AnyTag))
		return value.Value{}
	case q.Partner == nil:
		q.status = t.MurkyValue()
		return t.spoil(q.Recv)
	}
	return t.write(q.Recv, q.Partner.data, t.received(q))
}

// deliverTaken is Message.Recv.
func (t Thread) deliverTaken(c *RuntimeCall) value.Value {
	o := &Operation{RuntimeCall: c, At: t.Here(), Send: t.buffer(c, calls.Send), Recv: t.buffer(c, calls.Recv)}
	t.checkBuffers(o)
	t.lend(o)
	q := &Request{Call: c.Call, At: o.At, Recv: o.Recv}
	if taken, ok := t.Settle(c.Args[0]).P.(*Request); ok && !o.refused {
		q.Comm, q.envelope = taken.Comm, taken.envelope
	}
	if q.Partner != nil {
		t.checkPair(q.Partner, q)
	}
	t.deliverMessage(q)
	return value.Tuple(q.status)
}

// received sets the status of a receive or a probe, and returns what marks its data.
func (t Thread) received(q *Request) func(value.Value) value.Value {
	send := q.Partner
	why := &value.Origin{What: "a message from another rank", At: q.At, Message: true}
	if q.FromAny() {
		why.What, why.Source = "which rank's message came first", q
	}
	mark, d := fromRank(why), send.data
	count := value.Mul(d.length, value.Int(d.per))
	if d.per == 0 {
		count = value.Derive(value.SaltLen, d.Elems).With(value.Natural | value.Murky)
	}
	q.status = value.Tuple(mark(value.Int(int64(send.Comm.Index))), mark(send.Tag), mark(count))
	for _, o := range t.observers {
		o.Received(t, q)
	}
	return mark
}

// fromRank returns what marks a message's data. An unknown that a named
// rank sent keeps its origin: it may be the same on all ranks.
func fromRank(why *value.Origin) func(value.Value) value.Value {
	return func(v value.Value) value.Value {
		if v.Marks &^= value.Counting; v.IsConstant() || why.Source != nil {
			v.Why = why
		}
		return v
	}
}

func (t Thread) probe(o *Operation, q *Request) value.Value {
	for _, watcher := range t.observers {
		watcher.Probing(t, q)
	}
	arrived := func() bool {
		if i := t.findMatch(q, q.Comm.sends); i >= 0 {
			q.Partner = q.Comm.sends[i]
		}
		return q.Partner != nil || q.ready()
	}
	found := t.Await(&interp.Wait{Ready: arrived, Subject: []*Request{q}, Patient: o.Call.Nonblocking || o.Comm.mayEnd(t)})
	switch {
	case t.Halt != interp.Running:
		return value.Value{}
	case !found && !o.Call.Nonblocking:
		q.loosen(interrupted)
		fallthrough
	case found && q.Partner == nil:
		return t.MurkyResults(o.Invocation)
	case found:
		t.learnFrom(q)
		t.received(q)
	}
	if o.Call.Nonblocking {
		return value.Tuple(q.status, value.Bool(found).Because(&value.Origin{What: "whether a message has come yet", At: o.At, Polled: true}))
	}
	return value.Tuple(q.status)
}

// pickPeer guesses a peer that all ranks can work out alike, such as the owner of a point from the input.
func (t Thread) pickPeer(v value.Value, on *Comm) value.Value {
	if v.Kind != value.KindUnknown || v.Why != nil || v.Is(value.Murky) {
		return v
	}
	for k := range on.Members {
		if i := (interp.FirstOwner + k) % len(on.Members); i != on.Index && t.Decide(value.Equal(v, value.Int(int64(i))), interp.Question{Prefer: true, Final: true}) {
			return value.Int(int64(i)).From(v)
		}
	}
	return v
}
