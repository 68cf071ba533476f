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
		e.receiveControl(rank, payload, h.context == 0)
		return
	}
	if e.foreign {
		h.site = 0
	}
	e.received++
	if e.err == nil && !e.receive(rank, &h, payload) {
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

func (e *Engine) receiveControl(rank int, piece []byte, last bool) {
	p := e.peer(rank)
	if p.control = append(p.control, piece...); last {
		if e.onControl != nil {
			e.onControl(p.control)
		} else {
			e.early = append(e.early, p.control)
		}
		p.control = nil
	}
}

// receive handles a frame, and reports whether it was valid.
func (e *Engine) receive(rank int, h *header, payload []byte) bool {
	a, b := h.context, h.word
	switch h.kind {
	case frameMessage:
		e.arrive(rank, h, payload, nil)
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
		return op != nil && e.advance(op, h.kind, b, payload)
	}
	return true
}

// advance handles a frame that names op, and reports whether op expected it.
func (e *Engine) advance(op *Op, kind frameKind, peerID uint64, payload []byte) bool {
	switch {
	case kind == frameData && op.Kind == Recv && op.state == moving && len(payload) <= op.Got.Bytes-op.moved:
		if op.moved += copy(op.Buffer.Data[op.moved:], payload); op.moved == op.Got.Bytes {
			e.copied(op)
		}
	case kind == frameFetch && op.state == announced && len(op.Buffer.Data) > 0:
		p := e.peer(op.Peer)
		f := e.enqueue(p, &p.data)
		f.header, f.op = header{kind: frameData, context: peerID}, op
		op.state, op.peerID, op.frame = moving, peerID, f
	case kind == frameHelp && op.state == announced:
		var a announcement
		if copy(a.wire(), payload) != announcementSize || a.bytes >= uint64(len(op.Buffer.Data)) {
			return false
		}
		op.peerID, op.moved, op.region = peerID, int(a.bytes), a.region
		e.accepted = append(e.accepted, op)
	case kind == frameHelped && op.state == divided && peerID != 0 && op.moved > 0:
		e.reply(op.Got.Peer, frameDone, op.peerID, 0)
		e.copied(op)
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
	got := Envelope{Peer: rank, Rank: int(h.rank), Tag: int(h.tag), Bytes: len(data),
		Shape: h.shape, Word: h.word, Site: h.site}
	if a != nil {
		got.Bytes = int(a.bytes)
	}
	k := keyOf(channel(h.context), rank, got.Tag)
	op := e.findPosted(k)
	if op != nil {
		e.unpost(op)
	}
	if op != nil && op.Kind == Recv {
		op.Got = got
		e.deliver(op, data, a)
		return
	}
	m := e.newMessage(&got, data, a)
	if op != nil {
		e.setAside(op, m)
		return
	}
	if e.discarded[k.channel] {
		e.drop(m)
		return
	}
	e.keep(m, k)
	for probe := e.takeProbe(k); probe != nil; probe = e.takeProbe(k) {
		probe.Got = got
		e.complete(probe, nil)
	}
}

func (e *Engine) startRecv(op *Op) {
	m := op.Message
	if m != nil {
		delete(e.aside, m)
		op.Message = nil
	} else if m = e.findKept(op); m == nil {
		e.post(op)
		return
	} else if op.Kind != Probe {
		e.unkeep(m)
	}
	op.Got = m.Envelope
	switch op.Kind {
	case Probe:
		e.complete(op, nil)
	case Take:
		e.setAside(op, m)
	default:
		if m.announcement.id != 0 {
			e.deliver(op, nil, &m.announcement)
		} else {
			e.deliver(op, m.data, nil)
		}
		e.recycle(m)
	}
}

func (e *Engine) setAside(take *Op, m *Message) {
	m.channel = take.channel()
	e.aside[m] = struct{}{}
	take.Got, take.Message = m.Envelope, m
	e.complete(take, nil)
}

// deliver gives op the message that op.Got describes. One that doesn't fit is dropped.
func (e *Engine) deliver(op *Op, data []byte, a *announcement) {
	got := &op.Got
	var err error
	if op.Class.Traits().Typed {
		err = op.Buffer.Fit(got.Layout(), got.Bytes)
	} else if got.Bytes > len(op.Buffer.Data) {
		err = errs.ErrTruncated
	}
	switch {
	case a == nil:
		if err == nil {
			copy(op.Buffer.Data, data)
		}
		e.refund(e.peer(got.Peer), len(data))
		e.complete(op, err)
	case err != nil || got.Bytes == 0:
		e.reply(got.Peer, frameDone, a.id, 0)
		e.complete(op, err)
	default:
		op.state, op.peerID, op.region = moving, a.id, a.region
		e.accepted = append(e.accepted, op)
	}
}

// refund returns a received message's cost to its sender, a sixteenth of the budget at a time.
func (e *Engine) refund(p *peer, n int) {
	if p.owed += cost(n); p.owed >= e.budget/16 {
		e.credit(p)
	}
}

func (e *Engine) credit(p *peer) {
	e.reply(p.rank, frameCredit, uint64(p.owed), 0)
	p.owed = 0
}
