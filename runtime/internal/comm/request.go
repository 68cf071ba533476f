package comm

import "github.com/mpivet/mpivet/runtime/internal/engine"

// Started ends a call that has started op, and returns the request that now owns it.
func (call *Call) Started(op *engine.Op, w Work) *Request {
	op.Value = w
	l := call.comm.env.lock()
	r := call.comm.env.newRequest(l, op)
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
	switch p := r.progress(); {
	case r.env == nil:
		r.env, r.state = e, e.stock.lend(op)
	case p == nil || p.users == 0:
		r.state = e.stock.lend(op)
	default:
		r = e.newRequest(l, op)
	}
	l.Unlock()
	call.Leave(nil)
	return r
}

// Failed ends a call with a request that has ended with err or, if that is nil, had ProcNull as its peer.
func (call *Call) Failed(err error) *Request {
	origin, c := call.Origin(), call.comm
	if err != nil && !c.IsNil() {
		// The engine holds it so that a deadlock, or Finalize, can tell of an error that nobody has seen.
		op := engine.NewOp()
		op.Kind, op.Call, op.Err = engine.Task, origin, err
		c.env.engine.Start(op)
		return call.Started(op, nil)
	}
	var r *Request
	if c.IsNil() {
		r = &Request{state: &newProgress().state}
	} else {
		l := c.env.lock()
		r = c.env.newRequest(l, nil)
		l.Unlock()
	}
	p := r.progress()
	p.origin, p.err = origin, err
	p.setStatus(unstarted(err))
	call.Leave(nil)
	return r
}

// Then is mpi.Request.Then.
func (r *Request) Then(f func(Status, error) error) *Request {
	if r == nil {
		r = (*Comm)(nil).RefuseRequest("Then", nil)
		r.state.setStatus(emptyStatus)
	}
	l := r.env.lock()
	p := r.progress()
	if p == nil {
		p = newProgress()
		p.setStatus(r.status())
		r.state, p.reported = &p.state, true
	}
	p.users++
	unlock(l)
	p.mu.Lock()
	defer func() {
		p.mu.Unlock()
		l := r.env.lock()
		r.leave(l)
		unlock(l)
	}()
	switch first := p.then; {
	case p.reported:
		p.err = f(p.status(), p.err)
	case first != nil:
		p.then = func(status Status, err error) error { return f(status, first(status, err)) }
	default:
		p.then = f
	}
	return r
}

// settle completes a request without letting go of the lock, if it is a message that has succeeded.
// If it reports false, it has at most had the engine report the operation.
func (r *Request) settle(l *engine.Locked) bool {
	p := r.progress()
	if p == nil {
		return true
	}
	if p.users > 0 || p.reported || p.then != nil || p.err != nil || r.env == nil {
		return false
	}
	status := emptyStatus
	if op := p.op; op == nil {
		status = p.status()
	} else {
		if op.Kind > engine.Recv || !l.Done(op) || op.Buffer.Marshaled() || r.env.hooks != nil {
			return false
		}
		if l.Report(op); op.Err != nil {
			return false
		}
		if op.Kind == engine.Recv {
			op.Buffer.Unguard()
			op.Buffer.Deliver(op.Value)
			status = statusOf(&op.Got)
		}
		l.Release(op)
	}
	r.env.stock.succeed(r, p, status)
	return true
}

// complete completes r once the engine has reported its operation, and releases the lock.
// It returns r's result, and whether this call was the first to do so.
func (r *Request) complete(l *engine.Locked, call *Call) (status Status, first bool, err error) {
	if first = !r.reported(); r.settle(l) {
		status = r.status()
		unlock(l)
		return status, first, nil
	}
	p := r.progress()
	p.users++
	unlock(l)
	p.mu.Lock()
	status, first, err = p.status(), !p.reported, p.err
	// The user's code may panic, and the request is complete all the same.
	defer func() {
		l := r.env.lock()
		p.setStatus(status)
		p.reported, p.err, p.then = true, err, nil
		p.mu.Unlock()
		r.leave(l)
		unlock(l)
	}()
	if !first {
		return status, false, err
	}
	origin := &p.origin
	if op := p.op; op != nil {
		origin, status, err = &op.Call, emptyStatus, op.Err // in case of a panic
		status, err = call.finish(op)
	}
	if p.then != nil {
		err = p.then(status, err)
	}
	if err != nil {
		err = r.env.World().Fail(*origin, err)
	}
	return status, true, err
}

// finish does what is left of a request's operation.
func (call *Call) finish(op *engine.Op) (Status, error) {
	if op.Kind == engine.Recv {
		return call.finishRecv(op, op.Value)
	}
	w, ok := op.Value.(Work)
	if !ok || op.Kind == engine.Send {
		call.met(op.Peer, op)
		return emptyStatus, op.Err
	}
	if h := call.hooks; h != nil && h.Complete != nil {
		h.Complete(call.span, op.Call)
	}
	return emptyStatus, call.Finish(op, w)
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
	if op := r.pending(); op != nil {
		r.progress().users++
		l.Wait(&call.origin, op)
		r.leave(l)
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
	if op := r.pending(); op != nil {
		r.progress().users++
		done := l.Test(&call.origin, op)
		if r.leave(l); !done {
			unlock(l)
			return emptyStatus, false, call.Leave(nil)
		}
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
