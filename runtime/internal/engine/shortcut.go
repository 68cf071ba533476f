package engine

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/arena"
)

// A Parcel is a message that is sent or received without an [Op].
//
// To send, Peer is the destination, and Bytes is not read. To receive, Peer, Tag and Shape say what
// is wanted and Data is the room for it; the Envelope is then replaced by that of the message.
// Data may lie on the caller's stack.
type Parcel struct {
	Envelope
	Data []byte
}

// Shortcut does what a blocking send of out and receive into in would, if it can within moments
// and through a [transport.Peeker]. Either may be nil, and the receive is tried only once out is
// sent. The caller does the rest with operations, which also report every fault. It checks its
// own context first.
//
// The mutex is held throughout, so that no other call can tell that the buffers were not claimed
// or the receive not posted. That saves most of the cost of a short message.
func (e *Engine) Shortcut(class Class, context uint64, out, in *Parcel) (sent, received bool) {
	return e.shortcut(class.in(context), out, in, false)
}

// ShortcutIfUnclaimed is Shortcut, but does nothing unless [Engine.Unclaimed] holds.
func (e *Engine) ShortcutIfUnclaimed(class Class, context uint64, out, in *Parcel) (sent, received bool) {
	return e.shortcut(class.in(context), out, in, true)
}

func (e *Engine) shortcut(ch channel, out, in *Parcel, ifUnclaimed bool) (sent, received bool) {
	if !e.mu.TryLock() {
		return false, false
	}
	switch {
	case e.err != nil || e.strict || ifUnclaimed && !e.claims.Idle():
	case ch.traits().Claimed && !e.claims.Idle():
		sent, received = e.moveBorrowed(ch, out, in)
	default:
		sent, received = e.move(ch, out, in)
	}
	if len(e.backlog) > 0 {
		e.rouse()
	}
	e.mu.Unlock()
	return sent, received
}

// moveBorrowed is move if no claim stands in the way.
func (e *Engine) moveBorrowed(ch channel, out, in *Parcel) (sent, received bool) {
	var pins [2]*arena.Block
	allowed := true
	if out != nil {
		pins[0], allowed = e.claims.Borrow(out.Data, false)
	}
	if allowed && in != nil {
		pins[1], allowed = e.claims.Borrow(in.Data, true)
	}
	if allowed {
		sent, received = e.move(ch, out, in)
	}
	for _, pin := range pins {
		if pin != nil {
			pin.Unpin()
		}
	}
	return sent, received
}

// Unclaimed reports whether a call that is over within moments is sure to need no claim on any memory.
func (e *Engine) Unclaimed() bool {
	if e.strict || !e.mu.TryLock() {
		return false
	}
	idle := e.claims.Idle()
	e.mu.Unlock()
	return idle
}

// holds reports whether a message can be received into p without a fault.
func (p *Parcel) holds(ch channel, shape uint64, n int) bool {
	return n <= len(p.Data) && (shape == p.Shape || !ch.traits().Typed)
}

func (e *Engine) move(ch channel, out, in *Parcel) (sent, received bool) {
	if out != nil {
		p := e.peer(out.Peer)
		if p.route.peeker == nil || !e.sendNow(p, e.envelope(ch, out.Rank, out.Tag, out.Shape, out.Word, out.Site), out.Data) {
			return false, false
		}
	}
	if in == nil || in.Peer == AnySource {
		return true, in == nil
	}
	if op := e.live; op != nil && (op.Kind != Task || op.older != nil) {
		e.progress(false) // peeking serves no other operation
	}
	if e.keptCount > 0 {
		if m := e.findKept(keyOf(ch, in.Peer, in.Tag)); m != nil {
			return true, e.receiveKept(m, in)
		}
	}
	p := e.peer(in.Peer)
	peeker := p.route.peeker
	if peeker == nil || e.err != nil {
		return true, false
	}
	e.active = true
	wire, payload := peeker.Peek(p.rank)
	for looks := 0; wire == nil; looks++ {
		if looks == peeks || !e.mayPeekOn() {
			return true, false
		}
		wire, payload = peeker.Peek(p.rank)
	}
	h := (*header)(unsafe.Pointer(wire))
	if h.kind != frameMessage || channel(h.context) != ch || !in.holds(ch, h.shape, len(payload)) ||
		ch.traits().Tagged && in.Tag != int(h.tag) && in.Tag != AnyTag ||
		e.receives.queues > 0 && e.findPosted(keyOf(ch, p.rank, int(h.tag))) != nil {
		return true, false
	}
	in.Rank, in.Tag, in.Shape, in.Word, in.Site = int(h.rank), int(h.tag), h.shape, h.word, e.Common(h.site)
	if in.Bytes = len(payload); in.Bytes > 0 {
		copy(in.Data, payload)
	}
	peeker.Skip(p.rank)
	e.received++
	if e.refund(p, cost(in.Bytes)); p.busy {
		e.push()
	}
	return true, true
}

// mayPeekOn reports whether nothing else needs the core or the mutex.
func (e *Engine) mayPeekOn() bool {
	return e.crowded == 0 && e.spinners == 0 && !e.inProcess && len(e.backlog) == 0 && e.contended.Load() == 0
}

func (e *Engine) receiveKept(m *Message, in *Parcel) bool {
	if m.announcement() != nil || !in.holds(m.key.channel, m.shape, len(m.data())) {
		return false
	}
	m.describe(&in.Envelope)
	copy(in.Data, m.data())
	e.unkeep(m)
	e.drop(m)
	e.pushIfAny()
	return true
}
