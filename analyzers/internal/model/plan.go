package model

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A description is what SendTo and RecvFrom return. Nothing checks it until it is part of a plan.
type description struct {
	RuntimeCall
	at     *code.Place
	buffer Buffer
	cuts   int // that its rank had made in loops
}

func (d *description) Held() []value.Value { return []value.Value{d.buffer.val} }

func (*description) CallMethod(t *interp.Thread, _ string, c *interp.Invocation) value.Value {
	return t.MurkyResults(c)
}

func (t Thread) describe(c *RuntimeCall) value.Value {
	kept := *c.Invocation
	if kept.Args = slices.Clone(c.Args); !c.Call.Typed {
		kept.Args = slices.Insert(kept.Args, 0, value.Value{})
	}
	d := &description{RuntimeCall: RuntimeCall{&kept, c.Call}, at: t.Here(), cuts: t.Cuts}
	d.buffer = *t.buffer(&d.RuntimeCall, roleOf(c.Call))
	return value.Handle(t.Frame.Moment(), d)
}

// roleOf returns the role of a transfer's buffer.
func roleOf(c *calls.Call) calls.Role {
	if c.Has(calls.Send) {
		return calls.Send
	}
	return calls.Recv
}

// A Transfer is a send or a receive in one rank's plan.
type Transfer struct {
	*Operation
	Sending   bool
	Peer, Tag value.Value
	partner   *Transfer // of a receive
	sent      [2]Data   // in even and odd runs, since a peer is at most one ahead
}

// Memory returns the transfer's buffer.
func (x *Transfer) Memory() *Buffer {
	if x.Sending {
		return x.Send
	}
	return x.Recv
}

// Length returns how many elements the transfer has, if that is known.
func (x *Transfer) Length() (int64, bool) {
	if b := x.Memory(); b.typed {
		return units(b.room(), 1)
	}
	return units(x.Memory().Length, x.Memory().per)
}

// Why the transfers of an exchange are not paired.
const (
	unknownTransfers = "replay does not know all the transfers of the exchange"
	unknownPeers     = "replay does not know all the peers and tags of the exchange"
	wrongPlan        = "the exchange's plan is wrong"
)

// plan checks a rank's transfers as far as that rank alone can.
func (t Thread) plan(e *Entry) *Exchange {
	x := &Exchange{At: e.At, comm: e.Comm}
	list, known := t.Elements(e.Args[1])
	if !known {
		x.lacks, x.unlisted = unknownTransfers, e.Args[1]
	}
	for _, v := range list {
		d, ok := t.Settle(v).P.(*description)
		if !ok || d.cuts != t.Cuts { // a skipped trip may have added one
			x.lacks, x.unlisted = unknownTransfers, e.Args[1]
		}
		if ok && t.Halt == interp.Running {
			t.add(x, d, e.Flags)
		}
	}
	if e.Comm.opaque() {
		x.lacks = unknownComm
	}
	return x
}

func (t Thread) add(x *Exchange, d *description, flags code.Flag) {
	// The errors of a transfer are those of NewExchange.
	call, buffer := *d.Invocation, d.buffer
	call.Flags = flags
	o := &Operation{RuntimeCall: &RuntimeCall{&call, d.Call}, Comm: x.comm, At: d.at, Send: &Buffer{Idle: true}, Recv: &buffer}
	next := &Transfer{Operation: o, Sending: d.Call.Has(calls.Send)}
	if next.Sending {
		o.Send, o.Recv = o.Recv, o.Send
		next.Peer, next.Tag = t.checkRank(o, calls.Dest), t.checkTag(o, calls.SendTag)
	} else {
		next.Peer, next.Tag = t.checkRank(o, calls.Source), t.checkTag(o, calls.RecvTag)
	}
	if value.Same(next.Peer, value.Int(calls.AnySource)) || value.Same(next.Tag, value.Int(calls.AnyTag)) {
		t.refuse(Refusal{Operation: o, Reason: Wildcard})
	}
	t.checkBuffers(o)
	if !buffer.typed && (buffer.Shape == code.ShapeResizable || buffer.Shape == code.ShapeBytesPointer || buffer.isMarshaler()) {
		t.refuse(Refusal{Operation: o, Reason: NotFixed, Role: roleOf(d.Call)})
	}
	if !value.Same(next.Peer, value.Int(calls.ProcNull)) {
		t.Steps += len(x.Transfers) / 4
		for _, other := range x.Transfers {
			if !(next.Sending && other.Sending) && buffer.Overlaps(other.Memory().Region) {
				t.refuse(Refusal{Operation: o, Reason: SharedReceive, Other: other.Operation})
			}
		}
		x.Transfers = append(x.Transfers, next)
	}
	switch {
	case o.refused:
		x.lacks = wrongPlan
	case !value.AllInts(next.Peer, next.Tag):
		x.lacks = cmp.Or(x.lacks, unknownPeers)
	}
}

// A Mispairing is a transfer that has no partner, or two that pair up but differ.
type Mispairing struct {
	Send, Recv *Transfer // either is nil if the other has no partner
	WrongType  bool
	// Nearest is another transfer between the two ranks that has no partner, or nil.
	Nearest *Transfer
}

// pairPlans pairs up the transfers of all ranks, once these have met in NewExchange.
func (t Thread) pairPlans(e *Entry) {
	var parts []*Exchange
	lacks := ""
	for _, other := range e.round.entries {
		parts, lacks = append(parts, other.plan), cmp.Or(lacks, other.plan.lacks)
	}
	if lacks == "" {
		if wrong := pair(parts); wrong != nil {
			lacks = wrongPlan
			for _, o := range t.observers {
				if t.Paired() && !e.Expected() {
					o.Mispaired(t, *wrong)
				}
			}
		}
	}
	for _, x := range parts {
		x.parts, x.lacks = parts, lacks
		t.Steps += len(x.Transfers)
	}
}

// pair gives each receive its send, and returns the first fault that it finds.
func pair(parts []*Exchange) *Mispairing {
	type label struct {
		from, to, tag int64
		field         string
	}
	sends := map[label][]*Transfer{}
	var lonely []*Transfer
	for rank, x := range parts {
		for _, send := range x.Transfers {
			if l := (label{int64(rank), send.Peer.N, send.Tag.N, send.Call.Field}); send.Sending {
				sends[l] = append(sends[l], send)
			}
		}
	}
	taken := map[*Transfer]bool{}
	var differing *Mispairing
	for rank, x := range parts {
		for _, recv := range x.Transfers {
			switch l := (label{recv.Peer.N, int64(rank), recv.Tag.N, recv.Call.Field}); {
			case recv.Sending:
			case len(sends[l]) == 0:
				lonely = append(lonely, recv)
			default:
				recv.partner, sends[l] = sends[l][0], sends[l][1:]
				taken[recv.partner], differing = true, cmp.Or(differing, differ(recv.partner, recv))
			}
		}
	}
	for _, x := range parts {
		for _, send := range x.Transfers {
			if send.Sending && !taken[send] {
				lonely = append(lonely, send)
			}
		}
	}
	if len(lonely) == 0 {
		return differing
	}
	first := lonely[0]
	wrong := &Mispairing{Recv: first}
	if first.Sending {
		wrong = &Mispairing{Send: first}
	}
	if i := slices.IndexFunc(lonely, func(other *Transfer) bool {
		return other.Sending != first.Sending && other.Peer.N == int64(first.Comm.Index) && first.Peer.N == int64(other.Comm.Index)
	}); i >= 0 {
		wrong.Nearest = lonely[i]
	}
	return wrong
}

// differ returns the fault of a send and its receive, or nil.
func differ(send, recv *Transfer) *Mispairing {
	sent, sentKnown := send.Length()
	room, roomKnown := recv.Length()
	switch {
	case code.Disagree(send.Send.Buffer, recv.Recv.Buffer):
		return &Mispairing{Send: send, Recv: recv, WrongType: true}
	case sentKnown && roomKnown && sent != room:
		return &Mispairing{Send: send, Recv: recv}
	}
	return nil
}
