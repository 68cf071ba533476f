package engine

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
)

// This file lets a class go round matching: its frames are posted to a handler at the peer.
// They keep their order among all that one rank sends to another. No budget holds them back,
// so the class must bound what it has under way.

// A Heading is what a post says besides its data. Only Class and Context mean anything to the engine.
type Heading struct {
	Class    Class
	Context  uint64
	Word     uint64
	Tag, Arg int32
	Site     site.Site
}

// A Piece is one frame of a post. A post has at least one, and no other's come in between.
type Piece struct {
	Heading
	Peer   int
	Offset int // of Data in the post, a multiple of 64
	Last   bool
	Data   []byte
}

// A Handler takes the posts of one class and context.
type Handler interface {
	// Receive runs on whichever goroutine is polling, and must not block. It may not keep p or its
	// data, and reports whether they made sense. If not, the job fails.
	Receive(l *Locked, p *Piece) bool
}

// A Source supplies the data of a post as there is room for it. Its methods run with the engine locked.
type Source interface {
	// Piece returns n bytes from an offset on. They are used until the next call.
	Piece(offset, n int) []byte
	// Sent says that the last piece is on its way. It must not post.
	Sent(l *Locked)
}

// Locked is the engine while its mutex is held, which also guards the state of handlers and sources.
type Locked Engine

// Lock locks the engine. Until Unlock, no method of the Engine itself may be called.
func (e *Engine) Lock() *Locked {
	e.lock()
	return (*Locked)(e)
}

// Unlock sends what has been posted, as far as there is room, and unlocks the engine.
// It is not for handlers and sources, whose posts are sent when they return.
func (l *Locked) Unlock() {
	if e := (*Engine)(l); len(e.accepted) > 0 || len(e.backlog) > 0 {
		e.push()
		e.unlock()
	} else {
		e.mu.Unlock()
	}
}

// Push sends what has been posted now, and not only at Unlock. It is not for handlers and sources.
func (l *Locked) Push() { (*Engine)(l).pushIfAny() }

// Claims returns the rank's claims.
func (l *Locked) Claims() *claim.Table { return l.claims }

// Handle makes h the handler of a class and context, or with nil removes that. Posts that
// find no handler are dropped, so ranks set theirs before they tell each other that they have.
func (l *Locked) Handle(class Class, context uint64, h Handler) {
	if h == nil {
		delete(l.handlers, class.in(context))
	} else {
		l.handlers[class.in(context)] = h
	}
}

// Start starts an operation, and if it is of the kind [Await] reports whether it is pending.
func (l *Locked) Start(op *Op) bool {
	e := (*Engine)(l)
	e.start(op, transport.Absent, e.admit(op))
	return l.Pending(op)
}

// Pending reports whether op, of the kind [Await], is running. Once it is not, because it was
// finished, its context ended or the job failed, its owner may have its memory back.
func (l *Locked) Pending(op *Op) bool { return op.state == running }

// Finish completes op if it is pending.
func (l *Locked) Finish(op *Op, err error) {
	if l.Pending(op) {
		(*Engine)(l).complete(op, err)
	}
}

// PieceSize returns the most data that reaches a peer in one piece.
func (l *Locked) PieceSize(peer int) int { return (*Engine)(l).peer(peer).route.pieceSize() }

func (r *route) pieceSize() int { return r.Payload &^ 63 }

// Post sends a copy of data to the handler at a peer, which may be this rank.
func (l *Locked) Post(peer int, h Heading, data []byte) {
	f := l.enqueuePost(peer, &h, len(data))
	if len(data) <= announcementSize {
		f.payload = append(f.announcement.wire()[:0], data...)
	} else {
		f.source = copied(slices.Clone(data))
	}
}

// PostFrom is Post for size bytes that src supplies. If owner is not nil, the rest
// of the post is dropped once that is no longer pending.
func (l *Locked) PostFrom(peer int, h Heading, size int, src Source, owner *Op) {
	f := l.enqueuePost(peer, &h, size)
	if f.source, f.owner = src, owner; owner != nil {
		f.ownerOrder = owner.order
	}
}

func (l *Locked) enqueuePost(peer int, h *Heading, size int) *frame {
	e := (*Engine)(l)
	if h.Class != Window {
		e.sendClock(peer)
	}
	p := e.peer(peer)
	f := e.enqueue(p, &p.frames)
	f.header = header{kind: framePiece, context: uint64(h.Class.in(h.Context)), word: h.Word, tag: h.Tag, rank: h.Arg, site: e.Common(h.Site)}
	f.size, p.sentTo = size, true
	return f
}

type copied []byte

func (c copied) Piece(offset, n int) []byte { return c[offset : offset+n] }
func (copied) Sent(*Locked)                 {}

// pushPost sends pieces of the post f, whose shape is the next offset. It reports
// whether it sent any, and whether it is done with f.
func (e *Engine) pushPost(p *peer, f *frame) (moved, finished bool) {
	if e.err != nil || f.owner != nil && (f.owner.state != running || f.owner.order != f.ownerOrder) {
		return true, true
	}
	for f.kind == framePiece {
		offset := int(f.shape)
		n := min(f.size-offset, p.route.pieceSize())
		if f.payload == nil && n > 0 {
			f.payload = f.source.Piece(offset, n)
		}
		if offset+n == f.size {
			f.kind = frameLastPiece
		}
		if !p.route.Send(p.rank, f.wire(), f.payload) {
			f.kind = framePiece
			return moved, false
		}
		e.sent++
		f.shape, f.payload, moved = uint64(offset+n), nil, true
	}
	if f.source != nil {
		f.source.Sent((*Locked)(e))
	}
	return true, true
}

// handle gives a piece to its handler, and reports whether it was valid.
func (e *Engine) handle(rank int, h *header, data []byte) bool {
	ch := channel(h.context)
	if ch == clockChannel {
		return e.hearClock(rank, h.shape, data)
	}
	e.stampPost(rank, ch.class())
	handler := e.handlers[ch]
	if handler == nil {
		return true
	}
	e.piece = Piece{Heading{ch.class(), ch.context(), h.word, h.tag, h.rank, h.site}, rank, int(h.shape), h.kind == frameLastPiece, data}
	return e.piece.Offset >= 0 && handler.Receive((*Locked)(e), &e.piece)
}
