package engine

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/layout"
)

// A Parcel is a message that is sent or received without an [Op].
//
// To send, Peer is the destination, and Bytes is not read. To receive, Peer, Tag and Layout say what
// is wanted and Data is the room for it; the Envelope is then replaced by that of the message.
type Parcel struct {
	Envelope
	Data []byte
}

// A shortcut is a receive that is polling in [Engine.Shortcut].
type shortcut struct {
	open    bool // it can take a message
	filled  bool
	context uint64
	Parcel
}

// Shortcut does what a blocking send of out and receive into in would, if it can within moments.
// Either may be nil, and the receive is tried only once out is sent. The caller does the rest with
// operations, which also report every fault. It checks its own context first.
//
// The mutex is held throughout, so that no other call can tell that the buffers were not claimed
// or the receive not posted. That saves most of the cost of a short message.
func (e *Engine) Shortcut(context uint64, collective bool, out, in *Parcel) (sent, received bool) {
	e.lock()
	if collective {
		context |= collectiveBit
	}
	if e.err == nil && (collective || !e.strict && e.unused(out.memory(), false) && e.unused(in.memory(), true)) {
		sent = out == nil || e.sendNow(e.peer(out.Peer), e.envelope(context, &out.Envelope), out.Data)
		received = sent && (in == nil || e.receiveNow(context, in))
	}
	e.unlock()
	return sent, received
}

func (p *Parcel) memory() []byte {
	if p == nil {
		return nil
	}
	return p.Data
}

// unused reports whether memory could be claimed and need not be. Memory from the arena must
// be, since mpi.Free does not take the mutex.
func (e *Engine) unused(memory []byte, write bool) bool {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	return len(memory) == 0 || e.claims.conflict(start, start+uintptr(len(memory)), write) == nil && arena.SegmentAt(start) == nil
}

func (e *Engine) receiveNow(context uint64, in *Parcel) bool {
	if m := e.kept.first(keyOf(context, in.Peer, in.Tag)); m != nil {
		if m.announcement.id != 0 || !in.holds(context, m.Layout, m.Bytes) {
			return false
		}
		in.Envelope = m.Envelope
		copy(in.Data, m.data)
		e.unkeep(m)
		e.refund(m.Peer, m.Bytes)
		e.recycle(m)
		e.pushIfAny()
		return true
	}
	r := e.routes[len(e.routes)-1]
	if in.Peer != AnySource {
		r = e.peer(in.Peer).route
	} else if len(e.routes) > 2 {
		return false
	}
	// A long message would be announced, and an announcement is dearer to keep than to match.
	if len(in.Data) > r.Eager || len(e.backlog) > 0 {
		return false
	}
	s := &e.shortcut
	s.open, s.filled, s.context, s.Data = true, false, context, in.Data
	s.Peer, s.Tag, s.Layout = in.Peer, in.Tag, in.Layout
	e.active = true
	for polls := e.pollsInARow(r); s.open && polls > 0; polls-- {
		r.Poll((*sink)(e))
		if e.contended.Load() != 0 {
			break
		}
	}
	if s.open, s.Data = false, nil; s.filled {
		in.Envelope = s.Envelope
	}
	e.afterPoll()
	return s.filled
}

// holds reports whether a message can be received into p without a fault.
func (p *Parcel) holds(context uint64, id layout.ID, n int) bool {
	return n <= len(p.Data) && (id == p.Layout || context&collectiveBit != 0)
}

// take receives a frame if it is the message that s waits for and no older receive could want it.
// Any other frame ends the shortcut, since it may be one that must not be overtaken.
func (e *Engine) take(rank int, h *header, payload []byte) bool {
	s := &e.shortcut
	s.open = false
	if h.kind != frameMessage || h.context != s.context || s.Peer != rank && s.Peer != AnySource ||
		!s.holds(h.context, h.layout, len(payload)) || e.err != nil {
		return false
	}
	if h.context&collectiveBit == 0 && s.Tag != int(h.tag) && s.Tag != AnyTag ||
		e.receives.n > 0 && e.findPosted(keyOf(h.context, rank, int(h.tag))) != nil {
		return false
	}
	s.filled, s.Peer, s.Rank, s.Tag, s.Bytes = true, rank, int(h.rank), int(h.tag), copy(s.Data, payload)
	s.Layout, s.Word, s.Site = h.layout, h.word, h.site
	e.received++
	e.refund(rank, len(payload))
	return true
}
