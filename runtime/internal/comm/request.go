package comm

import (
	"sync"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// Work is what a request stands for, when that is more than one message. The request waits
// for one operation of the kind Task or Await, whose Note describes the work to reports.
type Work interface {
	// Finish runs once, in the call that completes the request, with the operation's error.
	// It returns the request's.
	Finish(err error) error
}

// A Receiver is work that receives messages.
type Receiver interface {
	Work
	// Received lists them for the hooks, just before a Finish with no error.
	Received() []hooks.Message
}

// Finish finishes the work whose operation the engine has reported.
func (call *Call) Finish(op *engine.Op, w Work) error {
	if h := call.hooks; h != nil && h.Receive != nil && op.Err == nil {
		if r, ok := w.(Receiver); ok {
			for _, m := range r.Received() {
				h.Receive(call.span, op.Call, m)
			}
		}
	}
	return w.Finish(op.Err)
}

// A Request is mpi.Request.
type Request struct {
	comm   *Comm
	origin *site.Call // valid until the request is reported

	mu       sync.Mutex
	op       *engine.Op // goes back to its pool when the request is reported and has no users
	users    int32      // the goroutines that are passing op to the engine
	reported atomic.Bool
	buf      any
	work     Work
	then     func(Status, error) error
	status   Status
	err      error
}

// Started ends a call that has started op, from [engine.NewOp], and returns the request that now owns it.
func (call *Call) Started(op *engine.Op, w Work) *Request {
	r := call.comm.env.newRequest()
	r.comm, r.origin, r.op, r.work = call.comm, &op.Call, op, w
	call.Leave(nil)
	return r
}

// A RequestRing holds the requests of work that runs again and again, one run at a time, on one
// communicator. They take turns, so that a program can still look at the last few.
type RequestRing struct {
	requests [16]Request
	turns    uint
}

// StartedIn is Started with no allocation.
func (call *Call) StartedIn(ring *RequestRing, op *engine.Op, w Work) *Request {
	r := &ring.requests[ring.turns%uint(len(ring.requests))]
	ring.turns++
	r.mu.Lock()
	if r.comm == nil {
		r.comm = call.comm
	}
	if r.users > 0 {
		r.mu.Unlock()
		return call.Started(op, w)
	}
	r.origin, r.op, r.work, r.err = &op.Call, op, w, nil
	r.reported.Store(false)
	r.mu.Unlock()
	call.Leave(nil)
	return r
}

// start starts op. Keeping buf also keeps its target off the stack, where the engine can't reach it.
func (call *Call) start(op *engine.Op, buf any) *Request {
	call.comm.env.engine.Start(op)
	r := call.Started(op, nil)
	r.buf = buf
	return r
}

// Failed ends a call with a request that has ended with err or, if that is nil, had ProcNull as its peer.
func (call *Call) Failed(err error) *Request {
	if err == nil || call.comm.IsNil() {
		call.Leave(nil)
		return &Request{comm: call.comm, origin: new(call.Origin()), status: unstarted(err), err: err}
	}
	// The engine holds it so that a deadlock, or Finalize, can tell of an error that nobody has seen.
	op := engine.NewOp()
	op.Kind, op.Call, op.Err = engine.Task, call.Origin(), err
	return call.start(op, nil)
}

// A requestBlock is requests allocated together, which costs far less than one by one.
// They can't be pooled, since a program may wait on a finished one again.
type requestBlock struct {
	taken    atomic.Int32
	requests [16]Request
}

func (e *Env) newRequest() *Request {
	if b := e.requests.Load(); b != nil {
		if n := int(b.taken.Add(1)); n <= len(b.requests) {
			return &b.requests[n-1]
		}
	}
	b := new(requestBlock)
	b.taken.Store(1)
	e.requests.Store(b)
	return &b.requests[0]
}

// Then is mpi.Request.Then.
func (r *Request) Then(f func(Status, error) error) *Request {
	if r == nil {
		r = &Request{origin: &site.Call{Name: "Then"}, status: emptyStatus}
		r.origin.Locate()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch first := r.then; {
	case r.reported.Load():
		r.err = f(r.status, r.err)
	case first != nil:
		r.then = func(status Status, err error) error { return f(status, first(status, err)) }
	default:
		r.then = f
	}
	return r
}

// borrow returns r's operation, or nil if it has none that is pending, and whether r has been
// reported. A call of giveBack must follow.
func (r *Request) borrow() (op *engine.Op, reported bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.users++; r.reported.Load() {
		return nil, true
	}
	return r.op, false
}

// giveBack ends a borrow. If the engine has reported the operation, it completes r, and returns
// its result and whether this call was the first to do so.
func (r *Request) giveBack(call *Call, complete bool) (_ Status, first bool, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	reported := r.reported.Load()
	if first = complete && !reported; first {
		r.complete(call)
	}
	if r.users--; r.users == 0 && (reported || first) && r.op != nil {
		r.op.Release()
		r.op = nil
	}
	if !complete {
		return emptyStatus, false, nil
	}
	return r.status, first, r.err
}

func (r *Request) complete(call *Call) {
	r.reported.Store(true)
	switch {
	case r.op == nil:
	case r.op.Kind == engine.Recv:
		r.status, r.err = call.finishRecv(r.op, r.buf)
	case r.work != nil:
		if h := call.hooks; h != nil && h.Complete != nil {
			h.Complete(call.span, r.op.Call)
		}
		r.status, r.err = emptyStatus, r.op.Err // stays if Finish panics
		r.err = call.Finish(r.op, r.work)
	default:
		call.met(r.op.Peer, r.op)
		r.status, r.err = emptyStatus, r.op.Err
	}
	if r.then != nil {
		r.err = r.then(r.status, r.err)
	}
	if r.err != nil {
		r.err = r.comm.Fail(*r.origin, r.err)
	}
	r.origin, r.buf, r.work, r.then = nil, nil, nil, nil
}

// enter begins a call on r, which no wrapper makes.
func (r *Request) enter(name string) Call { return r.comm.EnterUnwrapped(name) }

// Wait is mpi.Request.Wait.
func (r *Request) Wait() (Status, error) {
	if r == nil {
		return emptyStatus, nil
	}
	call := r.enter("Wait")
	if op, _ := r.borrow(); op != nil {
		r.comm.env.engine.Wait(call.origin, op)
	}
	status, _, err := r.giveBack(&call, true)
	return status, call.Leave(err)
}

// Test is mpi.Request.Test.
func (r *Request) Test() (Status, bool, error) {
	if r == nil {
		return emptyStatus, true, nil
	}
	call := r.enter("Test")
	op, _ := r.borrow()
	complete := op == nil || r.comm.env.engine.Test(call.origin, op)
	status, _, err := r.giveBack(&call, complete)
	return status, complete, call.Leave(err)
}

// Cancel is mpi.Request.Cancel.
func (r *Request) Cancel() {
	if r == nil {
		return
	}
	call := r.enter("Cancel")
	if op, _ := r.borrow(); op != nil {
		r.comm.env.engine.Cancel(op)
	}
	r.giveBack(&call, false)
	call.Leave(nil)
}
