package tcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mpivet/mpivet/internal/settings"
)

const (
	// addressKey is where a rank publishes its endpoints.
	addressKey = "tcp"
	// maxStrays bounds the descriptors that strangers can hold. A rank that is pushed out dials again.
	maxStrays = 256
	// routeDelay is the head start of each of a peer's addresses over the next.
	routeDelay = 250 * time.Millisecond
	// refusalGrace is the time between finding a peer gone and reporting it. A peer that has
	// finished looks the same as a dead one, but then this rank is about to finish too.
	refusalGrace = 3 * time.Second
)

// listen opens a port on each chosen address, and publishes them.
func (e *endpoint) listen() error {
	e.own = []address{loopback}
	if setting := settings.TCPInterface.Text(); e.job.Hosts() > 1 || setting != "" {
		all, err := hostAddresses()
		if err != nil {
			return err
		}
		chosen, err := choose(all, setting)
		if err != nil {
			return err
		}
		if e.job.Hosts() > 1 && !e.job.InProcess() {
			e.own = chosen
		}
	}
	var endpoints []string
	var failure error
	for _, a := range e.own {
		config := net.ListenConfig{KeepAlive: -1}
		config.SetMultipathTCP(false)
		l, err := config.Listen(e.ctx, "tcp", netip.AddrPortFrom(a.prefix.Addr(), 0).String())
		if err != nil { // as an IPv6 address that is still tentative
			failure = err
			continue
		}
		e.listeners, endpoints = append(e.listeners, l.(*net.TCPListener)), append(endpoints, l.Addr().String())
	}
	if endpoints == nil {
		return failure
	}
	return e.job.Put(addressKey, []byte(strings.Join(endpoints, " ")))
}

func (e *endpoint) accept(l *net.TCPListener) {
	for {
		conn, err := l.AcceptTCP()
		if err == nil {
			e.addStray(conn)
			e.workers.Go(func() { e.admit(conn) })
		} else if !e.sleep(50 * time.Millisecond) { // out of descriptors, unless closed
			return
		}
	}
}

// sleep reports false if the transport closes first.
func (e *endpoint) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-e.ctx.Done():
		return false
	}
}

func (e *endpoint) addStray(conn net.Conn) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.strays = append(e.strays, conn); len(e.strays) > maxStrays {
		e.strays[0].Close()
		e.strays = e.strays[1:]
	}
}

// removeStray reports false if the connection has been pushed out.
func (e *endpoint) removeStray(conn net.Conn) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	before := len(e.strays)
	e.strays = slices.DeleteFunc(e.strays, func(c net.Conn) bool { return c == conn })
	return len(e.strays) < before
}

// admit serves an accepted connection. A handshake has no deadline on either side,
// since a rank may be stopped for any time while its host still answers.
func (e *endpoint) admit(conn *net.TCPConn) {
	defer context.AfterFunc(e.ctx, func() { conn.Close() })()
	h := handshake{conn: conn, secret: e.job.Secret()}
	from, err := h.hear(e.job.Rank(), e.job.Size())
	var p *peer
	if e.removeStray(conn) && err == nil {
		p = e.answer(&h, from)
	}
	if p == nil {
		conn.Close()
		return
	}
	if from < e.job.Rank() {
		p.attach(conn)
		return
	}
	p.mu.Lock()
	p.dial()
	p.mu.Unlock()
	p.hold(conn)
}

// answer finishes a handshake and returns the caller, or nil. A caller that has had an answer
// takes a bare end for a death, so a rank that is closing either owes it a goodbye or ignores it.
func (e *endpoint) answer(h *handshake, from int) *peer {
	e.answering.Add(1)
	defer e.answering.Add(-1)
	select {
	case <-e.closing:
		if !slices.ContainsFunc(e.allPeers(), func(p *peer) bool { return p.rank == from }) {
			return nil
		}
	default:
	}
	if h.accept() != nil {
		return nil
	}
	return e.peer(from)
}

// dial starts this rank's one call to the peer. The caller holds p.mu.
func (p *peer) dial() {
	if !p.dialled && !p.closed && p.endpoint.ctx.Err() == nil {
		p.dialled = true
		p.endpoint.workers.Go(p.call)
	}
}

func (p *peer) call() {
	e := p.endpoint
	conn, gone, err := p.connect()
	switch {
	case err != nil && !gone:
		p.lose(err)
		return
	case err != nil:
	case e.job.Rank() < p.rank:
		boundRetries(conn, 0) // the bound would also end a connection whose reader is only slow
		p.attach(conn)
		return
	default:
		p.hold(conn)
		err = errors.New("it hung up before it had connected")
	}
	select {
	case <-p.settled:
	case <-e.closing:
	case <-time.After(refusalGrace):
	}
	select {
	case <-p.settled: // the socket will tell how the peer ended
	default:
		p.lose(err)
	}
}

// hold keeps a lifeline until it ends, and loses the peer if its host falls silent.
func (p *peer) hold(conn *net.TCPConn) {
	e := p.endpoint
	defer conn.Close()
	defer context.AfterFunc(e.ctx, func() { conn.Close() })()
	p.mu.Lock()
	closed := p.closed
	p.lifeline = conn
	p.mu.Unlock()
	if closed {
		return
	}
	if !p.isLocal() {
		watchSilence(conn, e.timeout)
	} else if e.job.Rank() > p.rank {
		e.workers.Go(func() {
			<-p.settled
			conn.Close()
		})
	}
	if _, err := conn.Read(make([]byte, 1)); err != nil && !hungUp(err) && !errors.Is(err, net.ErrClosed) {
		p.lose(e.silent(conn.RemoteAddr()))
	}
}

func (e *endpoint) silent(remote net.Addr) error {
	return fmt.Errorf("its host has not answered at %s for %v, so it is down or the link is cut (%s sets how long to wait)",
		remote.(*net.TCPAddr).IP, e.timeout, settings.TCPTimeout.Name)
}

// hungUp reports whether an error came from the other host, and not from its silence.
func hungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.EPIPE) ||
		errors.Is(err, errReset) || errors.Is(err, errRefused)
}

// connect returns a proved connection to the peer. With an error, gone says
// that a host answered and the peer was not there.
func (p *peer) connect() (conn *net.TCPConn, gone bool, err error) {
	e := p.endpoint
	published, err := e.job.Get(p.rank, addressKey)
	if err != nil {
		return nil, false, err
	}
	endpoints, err := route(string(published), e.own)
	if err != nil {
		return nil, false, fmt.Errorf("its published address is garbled: %w", err)
	}
	ctx, cancel := context.WithCancel(e.ctx)
	defer cancel()
	attempts := make(chan attempt)
	for i, to := range endpoints {
		e.workers.Go(func() { p.try(ctx, to, time.Duration(i)*routeDelay, attempts) })
	}
	var failures []string
	for range endpoints {
		var a attempt
		select {
		case a = <-attempts:
		case <-ctx.Done():
			return nil, false, ctx.Err()
		}
		if a.err == nil {
			if a.err = a.handshake.confirm(); a.err == nil {
				return a.conn, false, nil
			}
			a.conn.Close()
		}
		gone, failures = gone || hungUp(a.err), append(failures, a.err.Error())
	}
	advice := ""
	if !p.isLocal() {
		advice = fmt.Sprintf("; if it is running, check the link and firewalls, or choose a network with %s", settings.TCPInterface.Name)
	}
	return nil, gone, fmt.Errorf("can't connect to it (%s)%s", strings.Join(failures, "; "), advice)
}

// An attempt is a connection whose other side has proved itself, or the reason that there is none.
type attempt struct {
	conn      *net.TCPConn
	handshake *handshake
	err       error
}

// try dials one address after a delay, and again if the listener drops the call unheard.
func (p *peer) try(ctx context.Context, to netip.AddrPort, delay time.Duration, attempts chan<- attempt) {
	var a attempt
	for tries := range 5 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return
		}
		if a = p.greet(ctx, to); !hungUp(a.err) || errors.Is(a.err, errRefused) {
			break
		}
		delay = 10 * time.Millisecond << (2 * tries)
	}
	select {
	case attempts <- a:
	case <-ctx.Done():
		if a.err == nil {
			a.conn.Close()
		}
	}
}

func (p *peer) greet(ctx context.Context, to netip.AddrPort) attempt {
	e := p.endpoint
	dialer := net.Dialer{Timeout: e.timeout, KeepAlive: -1}
	conn, err := dialer.DialTCP(ctx, "tcp", netip.AddrPort{}, to)
	if err != nil {
		return attempt{err: err}
	}
	if !p.isLocal() {
		watchSilence(conn, e.timeout)
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	h := &handshake{conn: conn, secret: e.job.Secret()}
	if err = h.greet(e.job.Rank(), p.rank); !stop() && err == nil {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return attempt{err: fmt.Errorf("greeting %s: %w", to, err)}
	}
	return attempt{conn: conn, handshake: h}
}

// watchSilence makes the connection fail once the other host has been silent for timeout.
func watchSilence(conn *net.TCPConn, timeout time.Duration) {
	idle, interval := max(timeout/3, time.Second).Truncate(time.Second), max(timeout/15, time.Second).Truncate(time.Second)
	conn.SetKeepAliveConfig(net.KeepAliveConfig{Enable: true, Idle: idle, Interval: interval, Count: int((timeout - idle) / interval)})
	boundRetries(conn, timeout) // probes start only when nothing is in flight
}
