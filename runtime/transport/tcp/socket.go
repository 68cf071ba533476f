package tcp

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// A socket is a connection whose methods never wait. The peer's lock guards all but read.
type socket interface {
	source
	// write takes as much of head and then body as there is room for.
	write(head, body []byte) (int, error)
	// awaitRoom asks for a call of the peer's hasRoom, from another goroutine, once write may take more.
	awaitRoom()
	// delivered reports whether the other host has all that was written. No write follows it.
	delivered() bool
	close()
}

// A poller watches the sockets of an endpoint.
type poller interface {
	// adopt takes conn over, from any goroutine.
	adopt(conn *net.TCPConn, p *peer) (socket, error)
	// readable appends those of the open peers that have something to read.
	readable(open, ready []*peer) []*peer
	// arm asks for a wake-up once a peer has something to read, or reports false if one has.
	arm(open []*peer) bool
	close()
}

// A pumpPoller works on any system. Two goroutines serve each socket, through buffers.
type pumpPoller struct {
	wake  func()
	armed atomic.Bool
}

func newPumpPoller(wake func()) (poller, error) { return &pumpPoller{wake: wake}, nil }

const pumpSize = 128 << 10

type pumpSocket struct {
	conn     *net.TCPConn
	arrived  chan []byte   // what the reader has read; closed after readErr is set
	consumed chan struct{} // lets the reader reuse its buffer
	stop     chan struct{}
	unread   []byte
	readErr  error
	ended    atomic.Bool

	outgoing chan []byte // for the writer; closed to end the stream
	space    []byte

	mu       sync.Mutex
	writing  bool
	wanted   bool // the peer awaits room
	writeErr error
	shut     bool
	peer     *peer
}

func (pp *pumpPoller) adopt(conn *net.TCPConn, p *peer) (socket, error) {
	s := &pumpSocket{
		conn: conn, peer: p, stop: make(chan struct{}),
		arrived: make(chan []byte, 1), consumed: make(chan struct{}, 1), outgoing: make(chan []byte, 1),
	}
	go s.pumpIn(func() {
		if pp.armed.Swap(false) {
			pp.wake()
		}
	})
	go s.pumpOut()
	return s, nil
}

func (s *pumpSocket) pumpIn(wake func()) {
	for buf := make([]byte, pumpSize); ; {
		n, err := s.conn.Read(buf)
		if n == 0 && err != nil {
			s.conn.Close() // which tells a closing peer that all has arrived
			s.readErr = err
			close(s.arrived)
			s.ended.Store(true)
			wake()
			return
		}
		s.arrived <- buf[:n]
		wake()
		select {
		case <-s.consumed:
		case <-s.stop:
			return
		}
	}
}

func (s *pumpSocket) pumpOut() {
	for data := range s.outgoing {
		_, err := s.conn.Write(data)
		s.mu.Lock()
		wanted := s.wanted
		s.writing, s.wanted, s.writeErr = false, false, err
		s.mu.Unlock()
		if wanted {
			s.peer.hasRoom()
		}
	}
	s.conn.CloseWrite()
}

func (s *pumpSocket) hasInput() bool {
	return len(s.unread) > 0 || len(s.arrived) > 0 || s.ended.Load()
}

func (s *pumpSocket) read(b []byte) (int, error) {
	if len(s.unread) == 0 {
		select {
		case data, ok := <-s.arrived:
			if !ok {
				return 0, s.readErr
			}
			s.unread = data
		default:
			return 0, nil
		}
	}
	n := copy(b, s.unread)
	if s.unread = s.unread[n:]; len(s.unread) == 0 {
		s.consumed <- struct{}{}
	}
	return n, nil
}

func (s *pumpSocket) write(head, body []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.shut:
		return 0, io.ErrClosedPipe
	case s.writing || s.writeErr != nil:
		return 0, s.writeErr
	}
	s.space = append(append(s.space[:0], head...), body[:min(len(body), pumpSize)]...)
	s.writing = true
	s.outgoing <- s.space
	return len(s.space), nil
}

func (s *pumpSocket) awaitRoom() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wanted = s.writing; !s.wanted {
		go s.peer.hasRoom()
	}
}

// delivered ends the stream, and waits for the other side's reader to end its own in answer.
func (s *pumpSocket) delivered() bool {
	if !s.shut {
		s.shut = true
		close(s.outgoing)
	}
	return s.ended.Load()
}

func (s *pumpSocket) close() {
	s.delivered()
	close(s.stop)
	s.conn.Close()
}

func (pp *pumpPoller) readable(open, ready []*peer) []*peer {
	for _, p := range open {
		if p.socket.(*pumpSocket).hasInput() {
			ready = append(ready, p)
		}
	}
	return ready
}

func (pp *pumpPoller) arm(open []*peer) bool {
	pp.armed.Store(true)
	return pp.readable(open, nil) == nil
}

func (pp *pumpPoller) close() {}
