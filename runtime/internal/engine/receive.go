package engine

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/transport"
)

// A sink is the engine as its transports see it.
type sink Engine

func (s *sink) Frame(rank int, wire *transport.Header, payload []byte) {
	e := (*Engine)(s)
	var h header
	*h.wire() = *wire
	if h.kind == frameControl {
		e.receiveControl(rank, &e.listeners[uint32(h.tag)%uint32(topics)], payload, h.context == 0)
		return
	}
	if e.foreign {
		h.site = 0
	}
	switch e.received++; {
	case e.err != nil:
	case h.kind == frameMessage:
		e.arrive(rank, &h, payload, nil)
	case !e.receive(rank, &h, payload):
		e.fail(fmt.Errorf("%w: rank %d sent a frame that makes no sense; do all ranks run the same program?",
			errs.ErrPeerLost, rank))
	}
}

func (s *sink) Streamed(id uint64) {
	e := (*Engine)(s)
	if op := e.transfers[id]; op != nil && op.state == streaming {
		if op.Kind == Recv {
			e.received++
		}
		e.streams--
		e.complete(op, nil)
	}
}

func (s *sink) Lost(rank int, cause error) {
	if e := (*Engine)(s); e.err == nil {
		e.job.Lost(rank)
		e.fail(fmt.Errorf("%w: rank %d: %v", errs.ErrPeerLost, rank, cause))
	}
}

func (e *Engine) receiveControl(rank int, l *listener, piece []byte, last bool) {
	p := e.peer(rank)
	if p.control = append(p.control, piece...); last {
		if l.handle != nil {
			l.handle(p.control)
		} else {
			l.early = append(l.early, p.control)
		}
		p.control = nil
	}
}

// receive handles any other frame than a whole message, and reports whether it was valid.
func (e *Engine) receive(rank int, h *header, payload []byte) bool {
	a, b := h.context, h.word
	switch h.kind {
	case frameAnnounce:
		var a announcement
		if copy(a.wire(), payload) != announcementSize || a.id == 0 || a.bytes > math.MaxInt {
			return false
		}
		e.arrive(rank, h, nil, &a)
	case framePiece, frameLastPiece:
		return e.handle(rank, h, payload)
	case frameCredit:
		e.peer(rank).spent -= int(a)
	case frameFlush:
		e.reply(rank, frameDone, a, 0)
	case frameCancel:
		if m := e.announced[messageID{rank, a}]; m != nil {
			e.unkeep(m)
			e.recycle(m)
			e.reply(rank, frameCanceled, a, 0)
		}
	default:
		op := e.transfers[a]
		if op != nil && op.state == announced && h.shape != 0 {
			op.Got.Word = h.shape
		}
		return op != nil && e.advance(op, h.kind, b, payload)
	}
	return true
}

// advance handles a frame that names op, and reports whether op expected it.
func (e *Engine) advance(op *Op, kind frameKind, peerID uint64, payload []byte) bool {
	switch {
	case kind == frameData && op.Kind == Recv && op.state == moving && len(payload) <= op.Got.Bytes-op.moved:
		if op.moved += copy(op.Buffer.Data[op.moved:], payload); op.moved == op.Got.Bytes {
			e.copied(op, true)
		}
	case (kind == frameFetch || kind == frameFetchPieces) && op.state == announced && len(op.Buffer.Data) > 0:
		p := e.peer(op.Peer)
		f := e.enqueue(p, &p.data)
		f.header, f.op = header{kind: frameData, context: peerID}, op
		op.state, op.peerID, op.frame, op.pieces = moving, peerID, f, kind == frameFetchPieces
	case kind == frameHelp && op.state == announced:
		var a announcement
		if copy(a.wire(), payload) != announcementSize || a.bytes >= uint64(len(op.Buffer.Data)) {
			return false
		}
		op.peerID, op.moved, op.region = peerID, int(a.bytes), a.region
		e.accepted = append(e.accepted, op)
	case kind == frameHelped && op.state == divided && peerID != 0 && op.moved > 0:
		e.reply(op.Got.Peer, frameDone, op.peerID, 0)
		e.copied(op, false)
	case kind == frameHelped && op.state == divided:
		op.state, op.moved, op.region = moving, 0, transport.Region{}
		e.accepted = append(e.accepted, op)
	case kind == frameDone && (op.state == announced || op.Kind == Flush):
		e.complete(op, nil)
	case kind == frameCanceled && op.state == announced && op.canceled != nil:
		e.complete(op, op.canceled)
	default:
		return false
	}
	return true
}

// arrive gives a message, or its announcement, to a receive or keeps it for one.
func (e *Engine) arrive(rank int, h *header, data []byte, a *announcement) {
	e.arrivals++
	e.stampArrival(rank)
	ch, bytes := channel(h.context), len(data)
	if a != nil {
		bytes = int(a.bytes)
	}
	var op *Op
	if k := keyOf(ch, rank, int(h.tag)); e.wildcards == 0 {
		op = opAt(e.receives.pop(k))
	} else {
		op = e.takePosted(k)
	}
	if op != nil && op.Kind == Recv {
		op.arrival = e.arrivals
		op.Got.read(rank, h, bytes)
		e.deliver(op, data, a)
		return
	}
	var got Envelope
	got.read(rank, h, bytes)
	if m := e.newMessage(ch, &got, data, a); op != nil {
		e.give(op, m)
	} else {
		e.store(m)
	}
}

// offer is arrive for a message that has arrived before.
func (e *Engine) offer(m *Message) {
	if op := e.takePosted(m.key); op != nil {
		e.give(op, m)
	} else {
		e.store(m)
	}
}

// store keeps a message that no receive is waiting for.
func (e *Engine) store(m *Message) {
	if len(e.discarded) > 0 && e.discarded[m.key.channel] {
		e.drop(m)
		return
	}
	e.keep(m)
	// A sender that may need its whole budget gets back what is still owed to it.
	if p := e.peers[m.peer()]; e.keptCount > maxIdleMessages && p != nil && p.owed >= e.budget/256 {
		e.credit(p)
	}
	for probe := e.takeProbe(m.key); probe != nil; probe = e.takeProbe(m.key) {
		e.give(probe, m)
	}
}

func (e *Engine) startRecv(op *Op) {
	m := op.Message
	if m != nil {
		delete(e.aside, m)
		op.Message = nil
	} else if m = e.findFor(op); m == nil {
		e.post(op)
		return
	} else if op.Kind != Probe {
		e.unkeep(m)
	}
	e.give(op, m)
}

// give shows a message to a probe, or hands it to any other operation that it matches.
func (e *Engine) give(op *Op, m *Message) {
	m.describe(&op.Got)
	op.arrival = m.order
	switch op.Kind {
	case Take:
		e.aside[m], op.Message = struct{}{}, m
		fallthrough
	case Probe:
		e.complete(op, nil)
		return
	}
	if a := m.announcement(); a != nil && a.id == 0 {
		e.adopt(op, e.orphans[m])
		delete(e.orphans, m)
	} else {
		e.deliver(op, m.data(), a)
	}
	e.recycle(m)
}

// fit readies op's buffer for the message that op.Got describes, or says why that doesn't suit it.
func (op *Op) fit() error {
	if op.Class.Traits().Typed {
		return op.Buffer.Fit(op.Got.Layout(), op.Got.Bytes)
	}
	if op.Got.Bytes > len(op.Buffer.Data) {
		return errs.ErrTruncated
	}
	return nil
}

// deliver gives op the message that op.Got describes. One that doesn't fit is dropped.
func (e *Engine) deliver(op *Op, data []byte, a *announcement) {
	got, err := &op.Got, error(nil)
	if b := &op.Buffer; op.Class.Traits().Typed && b.Holds(got.Layout(), got.Bytes) {
		b.Data = b.Data[:got.Bytes]
	} else {
		err = op.fit()
	}
	if a != nil {
		e.sendClock(got.Peer) // for a synchronous send
	}
	switch {
	case a == nil:
		if err == nil {
			copy(op.Buffer.Data, data)
		}
		e.refund(e.peer(got.Peer), cost(len(data)))
		e.complete(op, err)
	case err != nil || got.Bytes == 0:
		e.answer(op, frameDone, a.id, 0)
		e.complete(op, err)
	default:
		op.state, op.peerID, op.region, op.pieces = moving, a.id, a.region, a.pieces != 0
		op.busySender = a.sender == uint32(transport.Busy)
		e.accepted = append(e.accepted, op)
	}
}

// refund returns a received message's cost to its sender, a sixteenth of the budget at a time.
func (e *Engine) refund(p *peer, cost int) {
	if p.owed += cost; p.owed >= e.budget>>4 {
		e.credit(p)
	}
}

//go:noinline
func (e *Engine) credit(p *peer) {
	e.reply(p.rank, frameCredit, uint64(p.owed), 0)
	p.owed = 0
}
