package tcp

import (
	"bytes"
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
	conn *net.TCPConn
	stop chan struct{}

	reading sync.Mutex
	unread  bytes.Buffer
	readErr error
	emptied chan struct{}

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
		emptied: make(chan struct{}, 1), outgoing: make(chan []byte, 1),
	}
	go s.pumpIn(func() {
		if pp.armed.Swap(false) {
			pp.wake()
		}
	})
	go s.pumpOut()
	return s, nil
}

// pumpIn reads ahead, so that it sees the end of the stream while the rank computes.
func (s *pumpSocket) pumpIn(wake func()) {
	for buf := make([]byte, pumpSize); ; {
		n, err := s.conn.Read(buf)
		s.reading.Lock()
		s.unread.Write(buf[:n])
		s.readErr = err
		full := s.unread.Len() >= pumpSize
		s.reading.Unlock()
		if wake(); err != nil {
			s.conn.Close() // which tells a closing peer that all has arrived
			return
		}
		if full {
			select {
			case <-s.emptied:
			case <-s.stop:
				return
			}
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
	s.reading.Lock()
	defer s.reading.Unlock()
	return s.unread.Len() > 0 || s.readErr != nil
}

func (s *pumpSocket) read(b []byte) (int, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	n, _ := s.unread.Read(b)
	if n == 0 {
		return 0, s.readErr
	}
	if s.unread.Len() == 0 && len(s.emptied) == 0 {
		s.emptied <- struct{}{}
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
	s.reading.Lock()
	defer s.reading.Unlock()
	return s.readErr != nil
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
