package engine

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
)

// A peer is what the engine keeps for a rank that it has talked with.
type peer struct {
	rank    int
	route   *route
	spent   int    // of this rank's budget there
	owed    int    // freed of its budget here, and not yet told
	frames  queue  // frames for which the transport had no room
	data    queue  // long messages that are being sent in frames
	control []byte // the pieces so far of a control message
	busy    bool   // it is in Engine.backlog
	trials  *trials
	sentTo  bool // it has been sent a message or a post
}

func (e *Engine) peer(rank int) *peer {
	if p := e.peers[rank]; p != nil {
		return p
	}
	return e.meet(rank)
}

//go:noinline
func (e *Engine) meet(rank int) *peer {
	e.peers[rank] = &peer{rank: rank, route: e.routeTo(rank)}
	return e.peers[rank]
}

// A frame waits in a peer's queue.
type frame struct {
	header
	payload      []byte
	announcement announcement
	op           *Op // the send that it belongs to
	withdrawn    bool
	next         *frame

	// A post has size bytes, and may have a source and an owner.
	size       int
	source     Source
	owner      *Op
	ownerOrder uint64
}

type queue struct{ first, last *frame }

// enqueue adds an empty frame to one of p's queues.
func (e *Engine) enqueue(p *peer, q *queue) *frame {
	f := e.idleFrame
	if f == nil {
		f = new(frame)
	}
	e.idleFrame, f.next = f.next, nil
	if q.first == nil {
		q.first = f
	} else {
		q.last.next = f
	}
	q.last = f
	if !p.busy {
		p.busy = true
		e.backlog = append(e.backlog, p)
	}
	return f
}

func (e *Engine) dequeue(q *queue) {
	f := q.first
	if f.op != nil {
		f.op.frame = nil
	}
	q.first = f.next
	*f = frame{next: e.idleFrame}
	e.idleFrame = f
}

// reply queues a frame with two operands and no payload.
func (e *Engine) reply(rank int, kind frameKind, a, b uint64) {
	p := e.peer(rank)
	e.enqueue(p, &p.frames).header = header{kind: kind, context: a, word: b}
}

// answer is reply to the sender of the message that op has matched, who learns op's Word.
func (e *Engine) answer(op *Op, kind frameKind, a, b uint64) {
	p := e.peer(op.Got.Peer)
	e.enqueue(p, &p.frames).header = header{kind: kind, context: a, word: b, shape: op.Word}
}

// envelope returns the header of a message, valid until the next call.
func (e *Engine) envelope(ch channel, rank, tag int, shape, word uint64, at site.Site) *header {
	h := &e.scratch
	h.kind, h.context, h.word, h.shape = frameMessage, uint64(ch), word, shape
	h.tag, h.rank, h.site = int32(tag), int32(rank), e.Common(at)
	return h
}

// Common returns a site that crosses between ranks, or none if it means something else at the other end.
func (e *Engine) Common(s site.Site) site.Site {
	if e.foreign {
		return 0
	}
	return s
}

// affords reports whether a message of n bytes may be sent to p before it is matched.
func (e *Engine) affords(p *peer, n int) bool {
	return n <= p.route.Eager && p.spent+cost(n) <= e.budget
}

// lacksCredit reports whether only the budget at p keeps a message of n bytes from being sent.
func (e *Engine) lacksCredit(p *peer, n int) bool {
	return p.spent+cost(n) > e.budget && n <= p.route.Eager
}

// sendNow sends a whole message at once, or reports false.
func (e *Engine) sendNow(p *peer, h *header, data []byte) bool {
	if !e.affords(p, len(data)) || p.frames.first != nil {
		return false
	}
	if p.route == e.routes[0] {
		p.route.Poll((*sink)(e)) // what this rank has sent itself comes first
		(*sink)(e).Frame(p.rank, h.wire(), data)
	} else if !p.route.Send(p.rank, h.wire(), data) {
		return false
	}
	p.sentTo = true
	p.spent += cost(len(data))
	e.sent++
	return true
}

func (e *Engine) startSend(op *Op) {
	e.sendClock(op.Peer)
	p, data := e.peer(op.Peer), op.Buffer.Data
	traits, shape := op.Class.Traits(), op.Shape
	if traits.Typed {
		shape = uint64(op.Buffer.Layout)
	}
	h := e.envelope(op.channel(), op.Rank, op.Tag, shape, op.Word, op.Call.Site)
	eager := !op.Sync && !(e.strict && traits.Strict) && e.affords(p, len(data))
	if eager && e.sendNow(p, h, data) {
		op.state = done
		return
	}
	if p.sentTo = true; eager {
		p.spent += cost(len(data))
	}
	f := e.enqueue(p, &p.frames)
	f.header, f.payload, f.op = *h, data, op
	op.state, op.frame = queued, f
	if !eager {
		f.announcement = announcement{id: e.register(op), bytes: uint64(len(data))}
		if p.route.streamer != nil && op.hasDeadline() {
			f.announcement.pieces = 1
		}
		if p.route.reader != nil && len(data) > 0 {
			if e.sharesCore() {
				op.owner = transport.Absent
			}
			f.announcement.region, f.announcement.sender = p.route.reader.Expose(data, op.owner), uint32(op.owner)
		}
		f.kind, f.payload = frameAnnounce, f.announcement.wire()
	}
}

func (e *Engine) pushIfAny() bool { return (len(e.accepted) > 0 || len(e.backlog) > 0) && e.push() }

// push does the work that polling has put off, and sends what there is room for.
// It reports whether it did anything.
func (e *Engine) push() bool {
	if e.closed {
		return false
	}
	moved := len(e.accepted) > 0
	for i, op := range e.accepted {
		e.accepted[i] = nil
		if op.Kind == Send {
			e.help(op)
		} else {
			e.accept(op)
		}
	}
	e.accepted = e.accepted[:0]

	busy := e.backlog[:0]
	for _, p := range e.backlog {
		moved = e.pushFrames(p) || moved
		moved = e.pushData(p) || moved
		if p.busy = p.frames.first != nil || p.data.first != nil; p.busy {
			busy = append(busy, p)
		}
	}
	e.backlog = busy
	return moved
}

func (e *Engine) pushFrames(p *peer) (moved bool) {
	for f := p.frames.first; f != nil; f = p.frames.first {
		if f.kind == framePiece {
			sent, finished := e.pushPost(p, f)
			if !finished {
				return moved || sent
			}
		} else if !f.withdrawn {
			if !p.route.Send(p.rank, f.wire(), f.payload) {
				break
			}
			if f.kind != frameControl {
				e.sent++
			}
		}
		op, kind := f.op, f.kind
		e.dequeue(&p.frames)
		if op != nil && kind == frameAnnounce {
			op.state = announced
		} else if op != nil {
			e.complete(op, nil)
		}
		moved = true
	}
	return moved
}

// piecesPerPush is how much of a long message is sent between two polls,
// so that two ranks that send to each other also receive.
const piecesPerPush = 4

func (e *Engine) pushData(p *peer) (moved bool) {
	for range piecesPerPush {
		f := p.data.first
		if f == nil {
			break
		}
		switch op := f.op; {
		case f.withdrawn:
			e.dequeue(&p.data)
		case p.route.streamer != nil && !op.pieces:
			e.dequeue(&p.data)
			e.startStream(op)
			e.sent++
			p.route.streamer.Stream(p.rank, op.id, op.peerID, op.Buffer.Data)
		default:
			rest := op.Buffer.Data[op.moved:]
			piece := rest[:min(len(rest), p.route.Payload)]
			if !p.route.Send(p.rank, f.wire(), piece) {
				return moved
			}
			e.sent++
			if op.moved += len(piece); len(piece) == len(rest) {
				e.dequeue(&p.data)
				e.complete(op, nil)
			}
		}
		moved = true
	}
	return moved
}

func (e *Engine) startStream(op *Op) {
	op.state = streaming
	e.streams++
}

// A Topic says whom a control message is for.
type Topic int32

// The topics.
const (
	Watching Topic = iota
	Tracing
	Aborting
	topics
)

// A listener gets the control messages of one topic.
type listener struct {
	handle func(data []byte)
	early  [][]byte // those that came before handle was set
}

// SendControl sends a message outside matching, budgets and the counts of [Snapshot].
// It never blocks, and works after [Engine.Fail].
func (e *Engine) SendControl(rank int, topic Topic, data []byte) {
	e.lock()
	defer e.unlock()
	if e.closed {
		return
	}
	p, rest := e.peer(rank), slices.Clone(data)
	for more := true; more; more = len(rest) > 0 {
		n := min(len(rest), p.route.Payload)
		f := e.enqueue(p, &p.frames)
		f.payload, rest = rest[:n], rest[n:]
		f.header = header{kind: frameControl, context: uint64(len(rest)), tag: int32(topic)}
	}
	e.push()
}

// OnControl sets the receiver of control messages, and gives it those that came before.
// It may keep data, and must neither block nor call the engine.
func (e *Engine) OnControl(topic Topic, handle func(data []byte)) {
	e.lock()
	defer e.unlock()
	for _, data := range e.listeners[topic].early {
		handle(data)
	}
	e.listeners[topic] = listener{handle: handle}
}

// Flush waits until the peers have seen every message and every post that this rank has started.
func (e *Engine) Flush(call site.Call) error {
	var ops []*Op
	e.lock()
	for _, p := range e.peers {
		if p != nil && p.sentTo {
			ops = append(ops, &Op{Params: Params{Kind: Flush, Class: Collective, Peer: p.rank, Call: call}})
		}
	}
	e.unlock()
	if len(ops) > 0 {
		e.Do(ops...)
	}
	return e.Err()
}
