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
// Traffic has a [Class], whose traits say which of the user's rules apply to it. A class may also
// do without matching, and post its frames to a [Handler].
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
	"time"

	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/connect"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
)

// An Engine is one rank's matching and progress. Its methods may be called from any goroutine.
// All ranks that it speaks of are ranks of the whole job.
type Engine struct {
	job     *launch.Job
	strict  bool
	foreign bool // its sites mean nothing to other ranks, nor theirs to it
	choose  func(n int) int
	budget  int           // the bytes of unreceived messages allowed from one rank at another
	routes  []*route      // the loopback, then the transports by falling priority
	wake    chan struct{} // wakes the background goroutine
	failed  chan struct{} // closed when err is set

	mu        sync.Mutex
	contended atomic.Int32 // goroutines waiting for mu

	err       error
	doom      error // stands in for whatever error the engine fails with
	closed    bool
	tookBack  bool // the memory of the operations that failed
	listeners [topics]listener

	peers     []*peer // nil until first used
	backlog   []*peer // those with frames or data to send
	scratch   header  // the header being sent
	idleFrame *frame  // free list

	matcher
	readyQueue
	overdue   map[uint64]bool  // by order, the operations whose peers have a last chance
	orphans   map[*Message]*Op // the transfers of messages that a receive has given back
	claims    *claim.Table
	handlers  map[channel]Handler
	causal    *causality // nil until a window needs it
	piece     Piece      // the one being handled
	spareOps  []*Op
	live      *Op            // operations that were started and not yet reported
	transfers map[uint64]*Op // operations that a peer's reply will name
	deferred  []*Op          // tasks whose work has yet to begin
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

// Config is what an engine is made with.
type Config struct {
	Job    *launch.Job
	Strict bool
	// Foreign says that the rank runs another binary than rank 0.
	Foreign bool
	// Choose is as in package hooks, and may be nil.
	Choose func(n int) int
}

// New returns a rank's engine, which can be used once it has been started.
func New(cfg Config) *Engine {
	job := cfg.Job
	e := &Engine{
		job:       job,
		strict:    cfg.Strict,
		foreign:   cfg.Foreign,
		choose:    cfg.Choose,
		budget:    min(max(totalBudget/job.Size(), minBudget), maxBudget),
		wake:      make(chan struct{}, 1),
		failed:    make(chan struct{}),
		peers:     make([]*peer, job.Size()),
		handlers:  map[channel]Handler{},
		overdue:   map[uint64]bool{},
		orphans:   map[*Message]*Op{},
		transfers: map[uint64]*Op{},
		matcher:   matcher{announced: map[messageID]*Message{}, aside: map[*Message]struct{}{}},
		pacing: pacing{
			inProcess: job.InProcess(),
			oneThread: runtime.GOMAXPROCS(0) == 1,
			perCore:   (len(job.LocalRanks())-1)/job.Cores() + 1,
		},
	}
	e.claims = claim.NewTable(locker{e}, cfg.Strict)
	e.routes = []*route{newRoute("self", true, inproc.Loopback(job.Rank(), e.Wake))}
	e.routes[0].slow = true
	return e
}

// Serve gives e the transports that connect it with all ranks, by falling priority, and starts it.
// They must have been opened with e.Wake.
func (e *Engine) Serve(links []connect.Link) {
	for i, link := range links {
		r := newRoute(link.Name, link.OneHost, link.Transport)
		r.slow = i > 0
		e.routes = append(e.routes, r)
	}
	go e.background()
}

// Strict reports whether the rank is in strict mode.
func (e *Engine) Strict() bool { return e.strict }

// Job returns the job that the engine serves.
func (e *Engine) Job() *launch.Job { return e.job }

func (e *Engine) routeTo(rank int) *route {
	if rank == e.job.Rank() {
		return e.routes[0]
	}
	for _, r := range e.routes[1:] {
		if !r.oneHost || e.job.Host(rank) == e.job.Host(e.job.Rank()) {
			return r
		}
	}
	panic("engine: no transport reaches a rank") // package connect has ruled this out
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
	if len(e.backlog) > 0 {
		e.rouse()
	}
	e.mu.Unlock()
}

// rouse wakes the background goroutine if nothing else would.
func (e *Engine) rouse() {
	if e.asleep {
		e.asleep = false
		e.Wake()
	}
}

type locker struct{ *Engine }

func (l locker) Lock()   { l.lock() }
func (l locker) Unlock() { l.unlock() }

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
	e.takeMemoryBack()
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

// fail may run during a poll, so its caller calls takeMemoryBack before unlocking.
func (e *Engine) fail(err error) {
	if e.err != nil {
		return
	}
	err = cmp.Or(e.doom, err)
	e.err = err
	close(e.failed)
	for op := e.live; op != nil; op = op.older {
		if op.state == streaming {
			e.abandoned = append(e.abandoned, op.Buffer.Data)
		}
		if op.state != done && op.Kind != Task {
			e.withdraw(op)
			e.complete(op, err)
		}
	}
	e.accepted = nil
}

// takeMemoryBack makes sure, once the engine has failed, that neither
// a transport nor a peer touches the memory of its operations.
func (e *Engine) takeMemoryBack() {
	if e.tookBack {
		return
	}
	for _, r := range e.routes {
		if r.streamer != nil && e.streams > 0 {
			r.streamer.Abandon()
		}
		for r.reader != nil && !r.reader.Revoke() {
			time.Sleep(100 * time.Microsecond)
		}
	}
	e.streams, e.tookBack = 0, true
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
	e.takeMemoryBack()
	e.closed = true
	e.Wake()
	var first error
	for _, r := range e.routes {
		if err := r.Close(graceful); err != nil && first == nil {
			first = fmt.Errorf("closing the %s transport: %w", r.name, err)
		}
	}
	return first
}
