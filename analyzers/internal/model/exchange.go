package model

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// An Exchange is one rank's part in a planned exchange.
type Exchange struct {
	At        *code.Place
	Transfers []*Transfer // but for those with ProcNull
	Since     hunch.Since
	Freed     *Event
	Lost      bool // replay can't say whether the program still holds it

	comm     *Comm
	parts    []*Exchange // by member, once all have been planned
	lacks    string      // why its transfers are not paired, or ""
	unlisted value.Value // leads to the transfers that replay does not know
	runs     int         // started since all ranks last met
	running  *Request
}

func (x *Exchange) Lose() { x.Lost = true }

func (x *Exchange) Held() []value.Value {
	held := []value.Value{x.unlisted}
	for _, o := range (&Request{Exchange: x}).objects() {
		held = append(held, o.Self.Value())
	}
	return held
}

func (*Exchange) CallMethod(t *interp.Thread, _ string, c *interp.Invocation) value.Value {
	return t.MurkyResults(c)
}

// newExchange returns the rank's exchange from a finished NewExchange.
func (t Thread) newExchange(e *Entry) value.Value {
	x := e.plan
	if e.round == nil {
		x.lacks = cmp.Or(x.lacks, "the ranks do not plan the exchange together")
	} else if x.parts == nil {
		t.pairPlans(e)
	}
	if x.lacks == wrongPlan {
		t.account(e.At, "")
	} else {
		t.account(e.At, x.lacks)
	}
	x.Since, t.Exchanges, t.Talked = t.Now(), append(t.Exchanges, x), true
	return value.Handle(e.id(), x)
}

// exchangeCall is Start, Run and Free.
func (t Thread) exchangeCall(c *RuntimeCall) value.Value {
	v := t.Settle(c.Args[0])
	x, known := v.P.(*Exchange)
	switch {
	case c.Call.Kind == calls.FreeExchange:
		if known && x.Freed == nil {
			x.Freed = t.event()
		}
		t.FreedUnknown = t.FreedUnknown || !known && !v.IsZero()
		return value.Value{}
	case !known:
		x = t.unknownExchange(v)
	}
	q := t.startRun(&Operation{RuntimeCall: c, Comm: x.comm, At: t.Here()}, x)
	switch {
	case t.Halt != interp.Running:
		return value.Value{}
	case c.Call.Nonblocking:
		return t.launch(q)
	}
	err := t.waitFor(c, []*Request{q}, false)
	if t.Halt == interp.Running {
		t.complete(q)
	}
	return err
}

// unknownExchange stands in for an exchange that may be any of those which replay has lost.
func (t Thread) unknownExchange(v value.Value) *Exchange {
	x := &Exchange{lacks: "replay does not know which exchange this is", comm: &Comm{Member: &Member{Group: &Group{id: v.Hash()}, Owner: t.Rank}}}
	var lost []value.Value
	for _, other := range t.Exchanges {
		if other.Lost || !v.IsZero() && t.Whole {
			lost = append(lost, other.Held()...)
			other.giveUp(x.lacks)
		}
	}
	x.unlisted = value.Tuple(lost...)
	return x
}

// giveUp stops pairing the runs of an exchange, on all ranks.
func (x *Exchange) giveUp(because string) {
	for _, part := range append(slices.Clip(x.parts), x) {
		part.lacks = cmp.Or(part.lacks, because)
	}
}

func (t Thread) startRun(o *Operation, x *Exchange) *Request {
	q := &Request{Call: o.Call, At: o.At, Comm: x.comm, Exchange: x, Started: t.Steps}
	switch env := x.comm.env; {
	case x.Freed != nil:
		t.refuse(Refusal{Operation: o, Reason: ExchangeFreed, End: x.Freed})
	case env != nil && env.finalized != nil:
		t.refuse(Refusal{Operation: o, Reason: Closed, End: env.finalized})
	case x.running != nil && !x.running.completed:
		t.refuse(Refusal{Operation: o, Reason: StillRunning, Earlier: x.running})
	}
	if q.Refused = o.refused; o.refused {
		x.giveUp("an earlier run of the exchange is refused")
		t.account(o.At, "")
		return q
	}
	t.sent, t.asked, x.running = true, true, q
	x.runs++
	q.run, q.Refused = x.runs, x.lacks == wrongPlan // a real program would not have come this far
	for _, transfer := range x.Transfers {
		if !value.AllInts(transfer.Peer) {
			q.Peer = transfer.Peer // it may be ProcNull
		}
		if b := transfer.Memory(); transfer.Sending {
			t.Access(b.Region, interp.Use{Verb: "sent by the exchange that " + o.Call.Name + " runs"})
			transfer.sent[q.run%2] = t.read(b)
		} else {
			t.Access(b.Region, interp.Use{Verb: "received into by the exchange that " + o.Call.Name + " runs", Writes: true})
		}
	}
	t.IdlePolls = 0
	t.account(o.At, q.unpaired())
	return q
}

// laggard returns a peer that has yet to start q's run, or nil.
func (q *Request) laggard() *Member {
	for _, transfer := range q.Exchange.Transfers {
		if peer := q.Exchange.parts[transfer.Peer.N]; peer.runs < q.run {
			return peer.comm.Member
		}
	}
	return nil
}

// deliverRun fills the receive buffers of a run.
func (t Thread) deliverRun(q *Request) {
	x := q.Exchange
	if q.Cancelled {
		x.giveUp(interrupted)
	}
	paired := q.unpaired() == ""
	why := &value.Origin{What: "a message from another rank", At: q.At, Message: true}
	for _, transfer := range x.Transfers {
		switch {
		case transfer.Sending:
		case paired:
			t.write(transfer.Recv, transfer.partner.sent[q.run%2], fromRank(why))
		default:
			t.spoil(transfer.Recv)
		}
	}
	if !x.unlisted.IsZero() {
		t.Scramble(t.MurkyValue(), x.unlisted)
	}
}

// resetRuns starts counting runs anew, when all ranks have met and none is under way.
func (k *Rank) resetRuns() {
	for _, x := range k.Exchanges {
		x.runs = 0
	}
}
