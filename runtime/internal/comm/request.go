package comm

import (
	"sync"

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

// A Request is mpi.Request. Programs make millions, so it is small, and the common ones
// are completed without letting go of the engine's lock, which guards it.
type Request struct {
	env *Env // nil if the communicator was

	op       *engine.Op // released when the request is reported and has no users
	users    int32      // the calls that are using op
	reported bool
	// The status.
	source, tag int32
	count       int

	// Any other request is completed under mu instead, since that may run the user's code.
	// Writing reported or rest then takes both locks.
	mu   sync.Mutex
	rest *rest
}

// The rest of a request is what few have.
type rest struct {
	origin site.Call
	then   func(Status, error) error
	err    error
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

// newRequest needs the engine's lock. Requests are allocated together, which costs far less than
// one by one. They can't be pooled, since a program may wait on a finished one again.
func (e *Env) newRequest(op *engine.Op) *Request {
	if len(e.requests) == 0 {
		e.requests = make([]Request, 32)
	}
	r := &e.requests[0]
	r.env, r.op, e.requests = e, op, e.requests[1:]
	return r
}

// Started ends a call that has started op, and returns the request that now owns it.
func (call *Call) Started(op *engine.Op, w Work) *Request {
	op.Value = w
	l := call.comm.env.lock()
	r := call.comm.env.newRequest(op)
	l.Unlock()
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
	op.Value = w
	e, r := call.comm.env, &ring.requests[ring.turns%uint(len(ring.requests))]
	ring.turns++
	l := e.lock()
	switch {
	case r.env == nil:
		r.env, r.op = e, op
	case r.users == 0:
		r.op, r.reported, r.rest = op, false, nil
	default:
		r = e.newRequest(op)
	}
	l.Unlock()
	call.Leave(nil)
	return r
}

// Failed ends a call with a request that has ended with err or, if that is nil, had ProcNull as its peer.
func (call *Call) Failed(err error) *Request {
	if err == nil || call.comm.IsNil() {
		r := &Request{rest: &rest{origin: call.Origin(), err: err}}
		if r.setStatus(unstarted(err)); !call.comm.IsNil() {
			r.env = call.comm.env
		}
		call.Leave(nil)
		return r
	}
	// The engine holds it so that a deadlock, or Finalize, can tell of an error that nobody has seen.
	op := engine.NewOp()
	op.Kind, op.Call, op.Err = engine.Task, call.Origin(), err
	call.comm.env.engine.Start(op)
	return call.Started(op, nil)
}

func (r *Request) status() Status { return Status{int(r.source), int(r.tag), r.count} }

func (r *Request) setStatus(s Status) {
	r.source, r.tag, r.count = int32(s.Source), int32(s.Tag), s.Count
}

// Then is mpi.Request.Then.
func (r *Request) Then(f func(Status, error) error) *Request {
	if r == nil {
		r = (*Comm)(nil).RefuseRequest("Then", nil)
		r.setStatus(emptyStatus)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.env.lock()
	if r.users++; r.rest == nil {
		r.rest = new(rest)
	}
	reported := r.reported
	unlock(l)
	defer r.leaveLocking()
	switch first := r.rest.then; {
	case reported:
		r.rest.err = f(r.status(), r.rest.err)
	case first != nil:
		r.rest.then = func(status Status, err error) error { return f(status, first(status, err)) }
	default:
		r.rest.then = f
	}
	return r
}

// leave ends a use of r.
func (r *Request) leave(l *engine.Locked) {
	if r.users--; r.users == 0 && r.reported && r.op != nil {
		l.Release(r.op)
		r.op = nil
	}
}

func (r *Request) leaveLocking() {
	l := r.env.lock()
	r.leave(l)
	unlock(l)
}

// pending returns the operation that r has yet to wait for, or nil.
func (r *Request) pending() *engine.Op {
	if r.reported {
		return nil
	}
	return r.op
}

// settle is finish, with the lock held, for a message that has succeeded. The caller is not
// among its users. If it reports false, it has done nothing but report the operation.
func (r *Request) settle(l *engine.Locked) bool {
	op := r.op
	if r.reported || r.rest != nil || r.users > 0 {
		return r.reported && r.rest == nil
	}
	if op.Kind > engine.Recv || !l.Done(op) || op.Buffer.Marshaled() || r.env.hooks != nil {
		return false
	}
	if l.Report(op); op.Err != nil {
		return false
	}
	if op.Kind == engine.Recv {
		op.Buffer.Unguard()
		op.Buffer.Deliver(op.Value)
		r.setStatus(statusOf(&op.Got))
	} else {
		r.setStatus(emptyStatus)
	}
	r.op, r.reported = nil, true
	l.Release(op)
	return true
}

// settleUsed is settle for a caller that is among r's users. If it reports true, that use has ended.
func (r *Request) settleUsed(l *engine.Locked) bool {
	if r.reported && r.rest == nil {
		r.leave(l)
		return true
	}
	if r.users--; r.settle(l) {
		return true
	}
	r.users++
	return false
}

// finish ends a use of r after the engine has reported its operation. It completes r, and returns
// its result and whether this call was the first to do so.
func (r *Request) finish(call *Call) (status Status, first bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if status, first = r.status(), !r.reported; r.rest != nil {
		err = r.rest.err
	}
	// The user's code may panic, and the request is complete all the same.
	defer func() {
		l := r.env.lock()
		if r.reported = true; first {
			r.setStatus(status)
		}
		if err != nil && r.rest == nil {
			r.rest = new(rest)
		}
		if r.rest != nil {
			r.rest.err, r.rest.then = err, nil
		}
		r.leave(l)
		unlock(l)
	}()
	if !first {
		return status, false, err
	}
	if op := r.op; op != nil {
		status, err = emptyStatus, op.Err
		if op.Kind == engine.Recv {
			status, err = call.finishRecv(op, op.Value)
		} else if w, ok := op.Value.(Work); ok && op.Kind != engine.Send {
			if h := call.hooks; h != nil && h.Complete != nil {
				h.Complete(call.span, op.Call)
			}
			err = call.Finish(op, w)
		} else {
			call.met(op.Peer, op)
		}
	}
	if r.rest != nil && r.rest.then != nil {
		err = r.rest.then(status, err)
	}
	if err != nil && r.op != nil {
		err = r.env.World().Fail(r.op.Call, err)
	} else if err != nil {
		err = r.env.World().Fail(r.rest.origin, err)
	}
	return status, true, err
}

// complete is settle or else finish. It releases the lock.
func (r *Request) complete(l *engine.Locked, call *Call) (_ Status, first bool, _ error) {
	if first = !r.reported; r.settleUsed(l) {
		status := r.status()
		unlock(l)
		return status, first, nil
	}
	unlock(l)
	return r.finish(call)
}

// Wait is mpi.Request.Wait.
func (r *Request) Wait() (Status, error) {
	if r == nil {
		return emptyStatus, nil
	}
	var call Call
	call.Enter(r.env.World(), "Wait")
	status, err := r.wait(&call)
	return status, call.Leave(err)
}

func (r *Request) wait(call *Call) (Status, error) {
	l := r.env.lock()
	if r.users++; r.pending() != nil {
		l.Wait(&call.origin, r.op)
	}
	status, _, err := r.complete(l, call)
	return status, err
}

// Test is mpi.Request.Test.
func (r *Request) Test() (Status, bool, error) {
	if r == nil {
		return emptyStatus, true, nil
	}
	call := r.env.World().Enter("Test")
	l := r.env.lock()
	if r.users++; r.pending() != nil && !l.Test(&call.origin, r.op) {
		r.leave(l)
		unlock(l)
		return emptyStatus, false, call.Leave(nil)
	}
	status, _, err := r.complete(l, &call)
	return status, true, call.Leave(err)
}

// Cancel is mpi.Request.Cancel.
func (r *Request) Cancel() {
	if r == nil {
		return
	}
	call := r.env.World().Enter("Cancel")
	l := r.env.lock()
	if op := r.pending(); op != nil {
		l.Cancel(op)
	}
	unlock(l)
	call.Leave(nil)
}
