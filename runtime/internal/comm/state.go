package comm

import (
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Request is mpi.Request. Programs make millions, which can't be pooled since they may wait on
// a finished one again. So it is only a handle: while it is under way it borrows a [progress], and
// once it has succeeded it shares its state with all that had the same status.
type Request struct {
	env   *Env   // nil if the communicator was
	state *state // guarded by [Env.lock]
}

type state struct {
	source, tag int32
	count       int
	progress    *progress // that holds this state, or nil if it is shared
}

func (s *state) status() Status { return Status{int(s.source), int(s.tag), s.count} }

func (s *state) setStatus(to Status) {
	s.source, s.tag, s.count = int32(to.Source), int32(to.Tag), to.Count
}

// A progress belongs to a request until that has succeeded and has no users.
type progress struct {
	state
	op       *engine.Op // released when the request is reported and has no users
	users    int32      // the calls that have let go of the lock, and will come back
	reported bool

	// The common requests are completed without letting go of the lock. Any other is completed by
	// a user under mu, since that may run the program's code. Writing reported then takes both.
	mu     sync.Mutex
	then   func(Status, error) error
	err    error
	origin site.Call // if there never was an op
}

func newProgress() *progress {
	p := new(progress)
	p.progress = p
	return p
}

// progress returns nil if r has succeeded.
func (r *Request) progress() *progress {
	if r.state == nil {
		return nil
	}
	return r.state.progress
}

func (r *Request) status() Status {
	if r.state == nil {
		return emptyStatus
	}
	return r.state.status()
}

func (r *Request) reported() bool {
	p := r.progress()
	return p == nil || p.reported
}

// pending returns the operation that r has yet to wait for, or nil.
func (r *Request) pending() *engine.Op {
	if p := r.progress(); p != nil && !p.reported {
		return p.op
	}
	return nil
}

// A stock is what a rank's requests are made of. The engine's lock guards it.
type stock struct {
	handles  *[batch]Request
	unused   int // of those
	idle     []*progress
	statuses [256]*state // the shared states that were last used
}

const (
	batch   = 64 // allocating requests together costs far less than one by one
	maxIdle = 256
)

// newRequest may unlock l meanwhile.
func (e *Env) newRequest(l *engine.Locked, op *engine.Op) *Request {
	s := &e.stock
	if s.unused == 0 {
		l.LetCollect()
		s.handles, s.unused = new([batch]Request), batch
	}
	r := &s.handles[batch-s.unused]
	s.unused--
	r.env, r.state = e, s.lend(op)
	return r
}

// lend returns the state of a request that waits for op.
func (s *stock) lend(op *engine.Op) *state {
	var p *progress
	if n := len(s.idle) - 1; n >= 0 {
		p, s.idle = s.idle[n], s.idle[:n]
	} else {
		p = newProgress()
	}
	p.op = op
	return &p.state
}

// succeed takes back the progress of a request that has ended with a status.
func (s *stock) succeed(r *Request, p *progress, status Status) {
	shared := &s.statuses[uint(status.Source*32+status.Tag)%uint(len(s.statuses))]
	if *shared == nil || (*shared).status() != status {
		*shared = new(state)
		(*shared).setStatus(status)
	}
	if r.state, p.op, p.reported = *shared, nil, false; len(s.idle) < maxIdle {
		s.idle = append(s.idle, p)
	}
}

// leave ends a use of r.
func (r *Request) leave(l *engine.Locked) {
	p := r.state.progress
	if p.users--; p.users == 0 && p.reported {
		r.retire(l, p)
	}
}

func (r *Request) retire(l *engine.Locked, p *progress) {
	if p.op != nil {
		l.Release(p.op)
		p.op = nil
	}
	if p.err == nil && r.env != nil {
		r.env.stock.succeed(r, p, p.status())
	}
}

// orphans stands in for the engine's lock for the requests that have no rank.
var orphans sync.Mutex

// lock returns e's engine, locked, or nil if e is.
func (e *Env) lock() *engine.Locked {
	if e == nil {
		orphans.Lock()
		return nil
	}
	return e.engine.Lock()
}

func unlock(l *engine.Locked) {
	if l == nil {
		orphans.Unlock()
	} else {
		l.Unlock()
	}
}
