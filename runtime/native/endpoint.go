//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/transport"
)

// Every frame is one MPI message, taken by a single receive from any source. A stream's data has a tag
// of its own and follows a frame that names the stream. MPI keeps the order of both, so the receiver
// pairs them by order alone.
const (
	frameTag = iota
	streamTag
	unusedTag
)

const (
	kindFrame  = iota
	kindStream // the payload is the receiver's id of the stream
	kindLost   // the sender closed without grace
)

const (
	maxPayload = 16 << 10
	// window is the number of unfinished sends at which Send refuses a peer's frames.
	window = 32
	// maxSpare bounds the buffers that are kept for reuse.
	maxSpare = 4 * window
	// streamPace is the time for each byte of a stream on a slow network.
	streamPace = 8 * time.Nanosecond
)

// An endpoint is a [transport.Streamer] and a [transport.Peeker] over MPI's point-to-point calls.
type endpoint struct {
	net  network
	rank int
	met  func(rank int) // if set, told of each new peer

	mu        sync.Mutex // MPI takes one call at a time, and the watcher makes some
	peers     []*peer    // nil until first used
	busy      []*peer    // those with unfinished transfers
	spare     []*transfer
	expected  map[uint64][]byte
	streamed  []uint64  // streams that are complete and not yet reported
	lost      []loss    // likewise
	streams   int       // those that MPI holds
	due       time.Time // when the last of those should be done
	abandoned bool      // MPI holds memory that it must not touch, so it gets no more calls
	closed    bool

	receive *transfer   // the posted receive, if there is one
	arrived []*transfer // frames that have been received and not delivered, oldest first

	watcher
}

type loss struct {
	rank  int
	cause error
}

// A peer has a queue of transfers for each thing that MPI keeps in order.
type peer struct {
	frames, out, in queue
	sent, received  transport.Header // of the last frames
	isBusy          bool
	refused         bool
}

func newEndpoint(net network, cfg transport.Config) *endpoint {
	return &endpoint{
		net: net, rank: cfg.Job.Rank(), peers: make([]*peer, cfg.Job.Size()), expected: map[uint64][]byte{},
		watcher: watcher{wake: cfg.Wake, roused: make(chan struct{}, 1), timer: time.NewTimer(0)},
	}
}

// endpoints keeps those that have connected, with the memory that they have pinned for MPI.
var endpoints sync.Map

func (e *endpoint) Connect(context.Context) error {
	endpoints.Store(e, nil)
	go e.watch()
	return nil
}

func (*endpoint) Limits() transport.Limits {
	return transport.Limits{Payload: maxPayload, Eager: maxPayload}
}

func (e *endpoint) peer(rank int) *peer {
	if p := e.peers[rank]; p != nil {
		return p
	}
	return e.meet(rank)
}

func (e *endpoint) meet(rank int) *peer {
	if e.peers[rank] = new(peer); e.met != nil {
		e.met(rank)
	}
	return e.peers[rank]
}

func (e *endpoint) Send(rank int, h *transport.Header, payload []byte) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.abandoned {
		return true
	}
	p := e.peer(rank)
	if p.frames.length >= window {
		e.reapFrames(p)
	}
	if p.refused = p.frames.length >= window; !p.refused {
		e.send(rank, p, kindFrame, h, payload)
	}
	return !p.refused
}

func (e *endpoint) send(rank int, p *peer, kind int, h *transport.Header, payload []byte) {
	t := e.newFrame()
	e.enqueue(p, &p.frames, t, e.net.isend(encode(t.buf, e.rank, kind, h, &p.sent, payload), rank, frameTag))
}

func (e *endpoint) Expect(_ int, id uint64, dst []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.expected[id] = dst
}

func (e *endpoint) Stream(rank int, id, peerID uint64, src []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.abandoned {
		p := e.peer(rank)
		e.send(rank, p, kindStream, new(transport.Header), order.AppendUint64(nil, peerID))
		e.startStream(rank, p, &p.out, id, src, e.net.isend)
	}
}

func (e *endpoint) startStream(rank int, p *peer, q *queue, id uint64, buf []byte, start func([]byte, int, int) request) {
	e.streams++
	e.due = time.Now().Add(time.Duration(len(buf)) * streamPace)
	for piece := range slices.Chunk(buf, maxCount) {
		e.enqueue(p, q, pinned(piece), start(piece, rank, streamTag))
	}
	q.last.stream = id
}

// Abandon can't take back a buffer that MPI has, so it stops calling MPI, which then moves nothing.
func (e *endpoint) Abandon() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.abandon()
}

func (e *endpoint) abandon() {
	e.abandoned = e.abandoned || e.streams > 0
	e.streamed = nil
	clear(e.expected)
}

func (e *endpoint) Poll(sink transport.Sink) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.polled = true
	moved := e.poll(sink) || len(e.lost) > 0
	for _, loss := range e.lost {
		sink.Lost(loss.rank, loss.cause)
	}
	e.lost = nil
	// MPI does not say that a stream is moving, and a rank that slept would hold it up.
	return moved || e.streams > 0 && !e.abandoned && time.Now().Before(e.due)
}

// lose makes the next Poll report a peer as lost. It may be called from any goroutine.
func (e *endpoint) lose(rank int, cause error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lost = append(e.lost, loss{rank, cause})
	e.wake()
}

func (e *endpoint) poll(sink transport.Sink) (moved bool) {
	if e.abandoned {
		return false
	}
	moved = e.advance() || len(e.arrived) > 0
	for _, t := range e.arrived {
		if !e.abandoned {
			e.deliver(sink, t)
		}
		e.recycle(t)
	}
	e.arrived = e.arrived[:0]
	for _, id := range e.streamed {
		sink.Streamed(id)
		moved = true
	}
	e.streamed = e.streamed[:0]
	return moved
}

// advance lets MPI make progress, and reports whether a transfer has finished. The receive is
// posted here and not in deliver, so that an answer to the last frame does not wait for it.
func (e *endpoint) advance() (moved bool) {
	if e.receive == nil && len(e.arrived) < window {
		e.receive = e.newFrame()
		e.receive.request = e.net.irecv(e.receive.buf, anySource, frameTag)
	}
	if len(e.busy) > 0 {
		e.busy = slices.DeleteFunc(e.busy, func(p *peer) bool {
			frames, out, in := e.reapFrames(p), e.reapStreams(&p.out), e.reapStreams(&p.in)
			moved = moved || frames || out || in
			p.isBusy = p.frames.length+p.out.length+p.in.length > 0
			return !p.isBusy
		})
	}
	if e.receive != nil && e.net.test(e.receive.request) {
		t := e.receive
		t.decode(&e.peer(t.source()).received)
		e.arrived, e.receive = append(e.arrived, t), nil
	}
	return moved
}

func (e *endpoint) reapFrames(p *peer) (reaped bool) {
	for t := e.finished(&p.frames); t != nil; t = e.finished(&p.frames) {
		reaped = true
		e.recycle(t)
	}
	if reaped && p.refused {
		p.refused = false
		e.wake()
	}
	return reaped
}

func (e *endpoint) reapStreams(q *queue) (reaped bool) {
	for t := e.finished(q); t != nil; t = e.finished(q) {
		t.pinner.Unpin()
		if reaped = true; t.stream != 0 {
			e.streams--
			e.streamed = append(e.streamed, t.stream)
		}
	}
	return reaped
}

var errLost = errors.New("it ended without Finalize")

func (e *endpoint) deliver(sink transport.Sink, t *transfer) {
	rank, payload := t.source(), t.payload
	p := e.peer(rank)
	switch t.kind() {
	case kindFrame:
		sink.Frame(rank, &t.header, payload)
	case kindStream:
		id := order.Uint64(payload)
		if dst, ok := e.expected[id]; ok {
			delete(e.expected, id)
			e.startStream(rank, p, &p.in, id, dst, e.net.irecv)
		} else {
			e.abandoned = true // its data would go to the next stream
		}
	case kindLost:
		sink.Lost(rank, errLost)
	}
}

// Peek receives other peers' frames too, and keeps them for Poll.
func (e *endpoint) Peek(rank int) (h *transport.Header, payload []byte) {
	e.mu.Lock()
	if e.polled = true; !e.abandoned {
		i := e.firstFrom(rank)
		if i < 0 {
			e.advance()
			i = e.firstFrom(rank)
		}
		if i >= 0 && e.arrived[i].kind() == kindFrame {
			h, payload = &e.arrived[i].header, e.arrived[i].payload
		}
	}
	e.mu.Unlock()
	return h, payload
}

func (e *endpoint) Skip(rank int) {
	e.mu.Lock()
	i := e.firstFrom(rank)
	e.recycle(e.arrived[i])
	if i == len(e.arrived)-1 {
		e.arrived = e.arrived[:i]
	} else {
		e.arrived = slices.Delete(e.arrived, i, i+1)
	}
	e.mu.Unlock()
}

func (e *endpoint) firstFrom(rank int) int {
	return slices.IndexFunc(e.arrived, func(t *transfer) bool { return t.source() == rank })
}

// Close leaves the watcher to finish the sends, and the library open until the job's Finalize,
// because MPI_Finalize waits for all ranks.
func (e *endpoint) Close(graceful bool) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.abandon(); !graceful && !e.closed && !e.abandoned {
		for rank, p := range e.peers {
			if p != nil {
				e.send(rank, p, kindLost, new(transport.Header), nil)
			}
		}
	}
	e.closed = true
	e.rouse()
	return nil
}

// discard is the sink of a rank that has closed.
type discard struct{}

func (discard) Frame(int, *transport.Header, []byte) {}
func (discard) Streamed(uint64)                      {}
func (discard) Lost(int, error)                      {}
