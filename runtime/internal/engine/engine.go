// Package engine matches sends to receives and moves their data, for one rank.
//
// # Protocol
//
// A short message is sent at once and, if no receive is posted, kept by the receiver. A long or
// synchronous one is only announced. When it is matched the receiver reads it from the sender's
// memory if the transport can, and otherwise asks for it as a stream or in frames.
//
// Each sender has a budget at each receiver for messages that are kept. Past the budget it
// announces even short messages, so a fast sender waits for matching receives. Transports are
// always drained, so that it never holds up a message that a receive is waiting for.
//
// # Progress
//
// One mutex guards everything. A goroutine that waits polls the transports itself, then yields
// its core between polls, and at last parks. A background goroutine takes over when no caller is
// polling. While callers are active it only looks in now and then, so that senders need not wake
// it; once they stop, it arms the transports and sleeps.
package engine

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
)

// An Engine is one rank's matching and progress. Its methods may be called from any goroutine.
// All ranks that it speaks of are ranks of the whole job.
type Engine struct {
	job    *launch.Job
	strict bool
	budget int           // the bytes of unreceived messages allowed from one rank at another
	routes []*route      // the loopback, then the transports by falling priority
	wake   chan struct{} // wakes the background goroutine
	failed chan struct{} // closed when err is set

	mu        sync.Mutex
	contended atomic.Int32 // goroutines waiting for mu

	err       error
	doom      error // stands in for whatever error the engine fails with
	closed    bool
	onControl func(data []byte)
	early     [][]byte // control messages that came before onControl was set

	peers     []*peer // nil until first used
	backlog   []*peer // those with frames or data to send
	scratch   header  // the header being sent
	idleFrame *frame  // free list

	matcher
	claims    claims
	live      *Op            // operations that were started and not yet reported
	transfers map[uint64]*Op // operations that a peer's reply will name
	accepted  []*Op          // operations whose copying a poll has made possible
	streams   int            // the transfers that a Streamer holds
	lastID    uint64
	abandoned [][]byte // memory that a failed job's transport may not have let go of

	sent, received uint64
	completions    uint64

	pacing
}

// A route is an open transport.
type route struct {
	transport.Transport
	transport.Limits
	name     string
	oneHost  bool
	slow     bool // it is polled less often than the one that latency depends on
	streamer transport.Streamer
	reader   transport.Reader
	peeker   transport.Peeker
}

func newRoute(name string, oneHost bool, t transport.Transport) *route {
	r := &route{Transport: t, Limits: t.Limits(), name: name, oneHost: oneHost}
	r.streamer, _ = t.(transport.Streamer)
	r.reader, _ = t.(transport.Reader)
	r.peeker, _ = t.(transport.Peeker)
	return r
}

// Job returns the job that the engine serves.
func (e *Engine) Job() *launch.Job { return e.job }

// Strict reports whether sends complete only once they are matched.
func (e *Engine) Strict() bool { return e.strict }

// Route returns the name of the transport that reaches a rank.
func (e *Engine) Route(rank int) string { return e.routeTo(rank).name }

func (e *Engine) routeTo(rank int) *route {
	if rank == e.job.Rank() {
		return e.routes[0]
	}
	for _, r := range e.routes[1:] {
		if !r.oneHost || e.job.Host(rank) == e.job.Host(e.job.Rank()) {
			return r
		}
	}
	panic("engine: no transport reaches a rank") // Open has ruled this out
}

// lock takes the mutex, and tells a goroutine that holds it while polling to let go.
func (e *Engine) lock() {
	if !e.mu.TryLock() {
		e.contended.Add(1)
		e.mu.Lock()
		e.contended.Add(-1)
	}
}

// unlock releases the mutex, and hands unfinished sending to the background goroutine.
func (e *Engine) unlock() {
	if e.asleep && len(e.backlog) > 0 {
		e.asleep = false
		e.kick()
	}
	e.mu.Unlock()
}

// giveWay lets the goroutines that wait for the mutex have it.
func (e *Engine) giveWay() {
	if e.contended.Load() != 0 {
		e.mu.Unlock()
		runtime.Gosched()
		e.lock()
	}
}

// Fail ends every pending and future operation with err, unless the engine has failed already.
// Tasks are left to their owners, and control messages still travel.
func (e *Engine) Fail(err error) {
	e.lock()
	defer e.unlock()
	e.fail(err)
	e.abandonStreams()
}

// Doom says that the job is about to fail with err, so that a peer that
// fails sooner is not taken for the cause.
func (e *Engine) Doom(err error) {
	e.lock()
	defer e.unlock()
	e.doom = err
}

// Failed returns a channel that is closed when the engine fails or closes.
func (e *Engine) Failed() <-chan struct{} { return e.failed }

// Err returns the error with which the engine failed, or nil.
func (e *Engine) Err() error {
	select {
	case <-e.failed:
		return e.err
	default:
		return nil
	}
}

// fail may run during a poll, so its caller calls abandonStreams before unlocking.
func (e *Engine) fail(err error) {
	if e.err != nil {
		return
	}
	err = cmp.Or(e.doom, err)
	e.err = err
	close(e.failed)
	for op := e.live; op != nil; op = op.older {
		if op.state == streaming || op.state == divided {
			e.abandoned = append(e.abandoned, op.Buffer.Data)
		}
		if op.state != done && op.Kind != Task {
			e.withdraw(op)
			e.complete(op, err)
		}
	}
	e.accepted = nil
}

func (e *Engine) abandonStreams() {
	if e.streams == 0 {
		return
	}
	e.streams = 0
	for _, r := range e.routes {
		if r.streamer != nil {
			r.streamer.Abandon()
		}
	}
}

// Close ends what is pending with ErrClosed and closes the transports. Unless graceful,
// peers see this rank as lost.
func (e *Engine) Close(graceful bool) error {
	e.lock()
	defer e.unlock()
	if e.closed {
		return nil
	}
	e.progress(true)
	e.fail(fmt.Errorf("%w: this rank has finalized", errs.ErrClosed))
	e.abandonStreams()
	e.closed = true
	e.kick()
	var first error
	for _, r := range e.routes {
		if err := r.Close(graceful); err != nil && first == nil {
			first = fmt.Errorf("closing the %s transport: %w", r.name, err)
		}
	}
	return first
}
