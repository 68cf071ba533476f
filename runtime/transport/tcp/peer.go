package tcp

import (
	"encoding/binary"
	"net"
	"sync"

	"github.com/mpivet/mpivet/runtime/transport"
)

// maxBacklog is the number of unwritten bytes at which Send refuses a peer's frames.
const maxBacklog = 128 << 10

// A peer is the connection to one rank.
type peer struct {
	endpoint *endpoint
	rank     int
	settled  chan struct{} // closed when the peer gets its socket or is closed

	mu       sync.Mutex
	socket   socket // set once, so the transport's methods may read it freely after the news of it
	remote   net.Addr
	lifeline net.Conn
	backlog  []byte // frames that were taken and not yet written
	dialled  bool
	mute     bool // nothing more is written
	closed   bool
	cause    error // why a goroutine gave the peer up

	// Only the transport's methods use the rest.
	in             decoder
	streams        []outStream
	chunkHead      []byte // the unwritten part of the current chunk's prefix
	chunkLeft      int
	headSpace      [prefixSize + idSize]byte
	isOpen, isBusy bool // it is in the endpoint's list of that name
	leaving        bool // the goodbye has been taken
	retired        bool
}

type outStream struct {
	id, peerID uint64
	rest       []byte
}

// send takes a record or refuses it, and reports whether there is more to write.
func (p *peer) send(head, body []byte) (taken, more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.mute:
		return true, false
	case p.chunkLeft > 0 || len(p.backlog) >= maxBacklog:
		return false, true
	}
	if p.socket != nil && len(p.backlog) == 0 {
		if head, body = advance(head, body, p.write(head, body)); p.mute || len(head)+len(body) == 0 {
			return true, false
		}
		p.socket.awaitRoom()
	}
	p.backlog = append(append(p.backlog, head...), body...)
	return true, true
}

// advance drops the first n bytes of head followed by body.
func advance(head, body []byte, n int) (_, _ []byte) {
	fromHead := min(n, len(head))
	return head[fromHead:], body[n-fromHead:]
}

// write leaves an error for the reading side to explain, since a goodbye may be waiting there.
func (p *peer) write(head, body []byte) int {
	n, err := p.socket.write(head, body)
	if err != nil {
		p.mute, p.backlog = true, nil
	}
	return n
}

// writeBacklog reports whether it wrote anything.
func (p *peer) writeBacklog() bool {
	if p.socket == nil || len(p.backlog) == 0 {
		return false
	}
	n := p.write(p.backlog, nil)
	if p.backlog = p.backlog[n:]; len(p.backlog) == 0 {
		p.backlog = nil
	}
	return n > 0 || p.mute
}

// hasRoom is called by a goroutine when the socket may take more. It keeps
// the backlog moving while the rank computes.
func (p *peer) hasRoom() {
	p.mu.Lock()
	if p.writeBacklog(); len(p.backlog) > 0 {
		p.socket.awaitRoom()
	}
	p.mu.Unlock()
	p.endpoint.notify(nil)
}

func (p *peer) awaitRoom() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.socket != nil && !p.closed {
		p.socket.awaitRoom()
	}
}

// push writes once, from the backlog or else from a stream, so frames can go between two chunks.
func (p *peer) push(sink transport.Sink) (wrote, more bool) {
	var finished uint64
	p.mu.Lock()
	switch {
	case p.mute:
		wrote, p.streams, p.chunkLeft = true, nil, 0
	case len(p.backlog) > 0:
		wrote = p.writeBacklog()
	case len(p.streams) > 0 && p.socket != nil:
		wrote, finished = p.writeChunk()
	}
	more = len(p.backlog) > 0 || len(p.streams) > 0
	p.mu.Unlock()
	if finished != 0 {
		sink.Streamed(finished)
	}
	return wrote, more
}

// writeChunk goes on with the first stream, and returns its id if that finishes it.
func (p *peer) writeChunk() (wrote bool, finished uint64) {
	s := &p.streams[0]
	if p.chunkLeft == 0 {
		p.chunkHead, p.chunkLeft = p.headSpace[:], min(len(s.rest), maxChunk)
		putPrefix(p.chunkHead, kindChunk, p.chunkLeft)
		binary.LittleEndian.PutUint64(p.chunkHead[prefixSize:], s.peerID)
	}
	body := s.rest[:p.chunkLeft]
	n := p.write(p.chunkHead, body)
	p.chunkHead, body = advance(p.chunkHead, body, n)
	s.rest, p.chunkLeft = s.rest[p.chunkLeft-len(body):], len(body)
	if len(s.rest) == 0 {
		finished, *s = s.id, outStream{}
		p.streams = p.streams[1:]
	}
	return n > 0 || p.mute, finished
}

// abandonStreams drops the streams. Nothing can follow a chunk that is half written.
func (p *peer) abandonStreams() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.chunkLeft > 0 {
		p.mute = true
	}
	p.streams, p.chunkLeft = nil, 0
}

// sayGoodbye reports whether the peer's host has everything that it will get.
func (p *peer) sayGoodbye() bool {
	if !p.leaving {
		var goodbye [prefixSize]byte
		putPrefix(goodbye[:], kindGoodbye, 0)
		p.leaving, _ = p.send(goodbye[:], nil)
		p.endpoint.markBusy(p)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.mute || p.leaving && len(p.backlog) == 0 && p.socket.delivered()
}

// attach makes conn the peer's socket, and closes conn if it can't.
func (p *peer) attach(conn *net.TCPConn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.socket != nil || p.closed || p.endpoint.ctx.Err() != nil {
		conn.Close()
		return
	}
	p.remote = conn.RemoteAddr()
	if p.socket, p.cause = p.endpoint.poller.adopt(conn, p); p.cause == nil {
		close(p.settled)
		if len(p.backlog) > 0 {
			p.socket.awaitRoom()
		}
		if !p.isLocal() {
			p.dial()
		}
	}
	p.endpoint.notify(p)
}

func (p *peer) isLocal() bool {
	job := p.endpoint.job
	return job.Host(p.rank) == job.Host(job.Rank())
}

// lose makes the next Poll report the peer as lost.
func (p *peer) lose(cause error) {
	p.mu.Lock()
	if p.cause == nil {
		p.cause = cause
	}
	p.mu.Unlock()
	p.endpoint.notify(p)
}

func (p *peer) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	p.closed, p.mute, p.backlog = true, true, nil
	p.in = decoder{}
	if p.socket != nil {
		p.socket.close()
	} else {
		close(p.settled)
	}
	if p.lifeline != nil {
		p.lifeline.Close()
	}
}
