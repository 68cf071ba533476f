// Package tcp is the transport between hosts.
//
// Two ranks connect when one first sends to the other, and each then dials the other once,
// so there is no race to settle. The connection that the lower rank dialled carries the frames
// both ways. The other, the lifeline, stays idle with keep-alive probes on it. The peer's kernel
// answers those, so they find a cut link in a known time and never mistake a rank that is
// busy, stopped or not reading for a dead one. Ranks of one host need no lifeline and close it.
//
// A job on one host listens on loopback only. Each side of a connection proves that it knows
// the job's secret before anything else is read. The frames themselves are not encrypted.
//
// On Linux the polling goroutine reads and writes the sockets itself, and long messages go
// straight between the socket and the user's buffers. Elsewhere goroutines move the bytes.
package tcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/transport"
)

// Component is the transport named "tcp".
var Component = transport.Component{
	Name:     "tcp",
	Priority: 20,
	Summary:  "TCP sockets, connected on first use",
	Open: func(_ context.Context, cfg transport.Config) (transport.Transport, error) {
		return open(cfg, newPoller)
	},
}

func init() { transport.Register(Component) }

// An endpoint is one rank's end of the network.
type endpoint struct {
	job       transport.Job
	wake      func()
	timeout   time.Duration
	poller    poller
	own       []address
	listeners []*net.TCPListener

	closing   chan struct{}   // closed when Close begins
	ctx       context.Context // ends when Close has flushed
	cancel    context.CancelFunc
	workers   sync.WaitGroup
	answering atomic.Int32 // handshakes that may yet add a peer
	news      atomic.Bool  // a goroutine has changed something that Poll should see

	mu      sync.Mutex
	peers   map[int]*peer
	changed []*peer    // those attached or lost since the last Poll
	strays  []net.Conn // accepted but not yet proved, oldest first

	// Only the transport's methods use the rest.
	known  map[int]*peer // a copy of peers that needs no lock
	open   []*peer       // those with a socket to read
	busy   []*peer       // those with something left to write
	ready  []*peer
	input  []byte
	prefix [prefixSize + transport.HeaderSize]byte
}

func open(cfg transport.Config, newPoller func(wake func()) (poller, error)) (transport.Transport, error) {
	e := &endpoint{job: cfg.Job, wake: cfg.Wake, peers: map[int]*peer{}, known: map[int]*peer{}, closing: make(chan struct{})}
	var err error
	if e.timeout, err = settings.TCPTimeout.Get(); err != nil {
		return nil, err
	}
	if e.poller, err = newPoller(e.wake); err != nil {
		return nil, err
	}
	e.ctx, e.cancel = context.WithCancel(context.Background())
	if err := e.listen(); err != nil {
		e.Close(false)
		return nil, err
	}
	return e, nil
}

// Connect only starts to accept. Dialling back a peer that calls needs the job's values.
func (e *endpoint) Connect(context.Context) error {
	for _, l := range e.listeners {
		e.workers.Go(func() { e.accept(l) })
	}
	return nil
}

func (e *endpoint) Limits() transport.Limits {
	return transport.Limits{Payload: maxPayload, Eager: maxPayload}
}

// peer returns the state for a rank, from any goroutine.
func (e *endpoint) peer(rank int) *peer {
	e.mu.Lock()
	defer e.mu.Unlock()
	p := e.peers[rank]
	if p == nil {
		p = &peer{endpoint: e, rank: rank, settled: make(chan struct{})}
		e.peers[rank] = p
	}
	return p
}

// use is like peer, for the transport's methods. It starts to connect.
func (e *endpoint) use(rank int) *peer {
	p := e.known[rank]
	if p == nil {
		p = e.peer(rank)
		e.known[rank] = p
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.socket == nil {
			p.dial()
		}
	}
	return p
}

// notify makes the next Poll report progress, and look at p unless that is nil.
func (e *endpoint) notify(p *peer) {
	if p != nil {
		e.mu.Lock()
		e.changed = append(e.changed, p)
		e.mu.Unlock()
	}
	e.news.Store(true)
	e.wake()
}

func (e *endpoint) Send(rank int, h *transport.Header, payload []byte) bool {
	p := e.use(rank)
	putPrefix(e.prefix[:], kindFrame, len(payload))
	copy(e.prefix[prefixSize:], h[:])
	taken, more := p.send(e.prefix[:], payload)
	if more {
		e.markBusy(p)
	}
	return taken
}

func (e *endpoint) markBusy(p *peer) {
	if !p.isBusy {
		p.isBusy, e.busy = true, append(e.busy, p)
	}
}

func (e *endpoint) Expect(rank int, id uint64, dst []byte) { e.use(rank).in.expect(id, dst) }

func (e *endpoint) Stream(rank int, id, peerID uint64, src []byte) {
	p := e.use(rank)
	p.streams = append(p.streams, outStream{id: id, peerID: peerID, rest: src})
	e.markBusy(p)
}

func (e *endpoint) Abandon() {
	for _, p := range e.known {
		p.in.abandon()
		p.abandonStreams()
	}
}

func (e *endpoint) Poll(sink transport.Sink) (moved bool) {
	if e.news.Load() {
		e.takeNews(sink)
		moved = true
	}
	if len(e.busy) > 0 {
		e.busy = slices.DeleteFunc(e.busy, func(p *peer) bool {
			var wrote bool
			wrote, p.isBusy = p.push(sink)
			moved = moved || wrote
			return !p.isBusy
		})
	}
	// Trying the only socket takes one system call, where asking first would take two.
	if e.ready = append(e.ready[:0], e.open[:min(len(e.open), 1)]...); len(e.open) > 1 {
		e.ready = e.poller.readable(e.open, e.ready[:0])
	}
	for _, p := range e.ready {
		moved = e.receive(p, sink) || moved
	}
	return moved
}

func (e *endpoint) takeNews(sink transport.Sink) {
	e.news.Store(false)
	e.mu.Lock()
	changed := e.changed
	e.changed = nil
	e.mu.Unlock()
	for _, p := range changed {
		p.mu.Lock()
		cause := p.cause
		p.mu.Unlock()
		if cause != nil {
			e.retire(p, sink, cause)
		} else if !p.retired {
			p.isOpen, e.open = true, append(e.open, p)
		}
	}
}

// receive reads from p once, and reports whether anything came.
func (e *endpoint) receive(p *peer, sink transport.Sink) bool {
	if e.input == nil {
		e.input = make([]byte, inputSize)
	}
	n, err := p.in.read(p.socket, e.input, p.rank, sink)
	switch {
	case err == errGoodbye:
		e.retire(p, sink, nil)
	case errors.Is(err, errProtocol):
		e.retire(p, sink, err)
	case errors.Is(err, syscall.ETIMEDOUT): // this connection may notice before the lifeline does
		e.retire(p, sink, e.silent(p.remote))
	case err != nil:
		e.retire(p, sink, fmt.Errorf("its connection from %s ended: %w", p.remote, err))
	}
	return n > 0 || err != nil
}

// retire lets go of a peer that has closed or, if there is a cause, was lost.
func (e *endpoint) retire(p *peer, sink transport.Sink, cause error) {
	if p.retired {
		return
	}
	p.retired, p.isOpen = true, false
	p.close()
	e.open = slices.DeleteFunc(e.open, func(q *peer) bool { return q == p })
	if cause != nil {
		sink.Lost(p.rank, cause)
	}
}

func (e *endpoint) Arm() bool {
	for _, p := range e.busy {
		p.awaitRoom()
	}
	return e.poller.arm(e.open) && !e.news.Load()
}

func (e *endpoint) Close(graceful bool) error {
	select {
	case <-e.closing:
		return nil
	default:
		close(e.closing)
	}
	if graceful {
		e.flush()
	}
	e.cancel()
	for _, l := range e.listeners {
		l.Close()
	}
	for _, p := range e.allPeers() {
		p.close()
	}
	if graceful {
		e.workers.Wait() // none may still be asking the launcher when the rank leaves it
	}
	e.poller.close()
	return nil
}

func (e *endpoint) allPeers() []*peer {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.peers))
}

// flush says goodbye to every peer, and waits until their hosts have it. A socket that
// closed sooner would answer the next frame with a reset, and drop what it still held.
// A peer that is only stopped is waited for, and one that is lost is not.
func (e *endpoint) flush() {
	e.Abandon()
	start := time.Now()
	for pause := 20 * time.Microsecond; ; {
		moved := e.Poll(discard{})
		settled := e.answering.Load() == 0 || time.Since(start) > refusalGrace
		if waiting := slices.DeleteFunc(e.allPeers(), (*peer).sayGoodbye); len(waiting) == 0 && settled {
			return
		}
		if !moved {
			time.Sleep(pause)
			pause = min(2*pause, 5*time.Millisecond)
		}
	}
}

// discard is the sink of a rank that is closing.
type discard struct{}

func (discard) Frame(int, *transport.Header, []byte) {}
func (discard) Streamed(uint64)                      {}
func (discard) Lost(int, error)                      {}
