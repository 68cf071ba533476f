package mpi

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Request is a nonblocking operation. Every request must be completed, by Wait, WaitAll,
// WaitAny or a Test that says done. After that, and if it is nil, waiting on it is harmless
// and gives the same result again.
type Request struct {
	comm *Comm
	call *engine.Call // valid until the request is reported

	mu       sync.Mutex
	op       *engine.Op // goes back to its pool when the request is reported and has no users
	users    int32      // the goroutines that are passing op to the engine
	reported bool
	buf      any
	then     func(Status, error) error
	status   Status
	err      error
}

// start starts op. Keeping buf also keeps its target off the stack, where the engine can't reach it.
func (c *Comm) start(op *engine.Op, buf any) *Request {
	c.env.engine.Start(op)
	r := c.env.newRequest()
	r.comm, r.call, r.op, r.buf = c, &op.Call, op, buf
	return r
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

// failedRequest returns a request that has ended with err or, if that is nil, had ProcNull as its peer.
func (c *Comm) failedRequest(call engine.Call, err error) *Request {
	if err == nil || c.isNil() {
		return &Request{comm: c, call: new(call), status: unstarted(err), err: err}
	}
	// The engine holds it so that a deadlock, or Finalize, can tell of an error that nobody has seen.
	op := engine.NewOp()
	op.Kind, op.Call, op.Err = engine.Task, call, err
	return c.start(op, nil)
}

// Then adds a last step to r and returns r, for wrappers that decode what was received.
// The call that completes r runs f once, with r's result, and f's result becomes r's error.
// f must not use r.
func (r *Request) Then(f func(Status, error) error) *Request {
	if r == nil {
		r = &Request{call: &engine.Call{Name: "Then", Site: site.Caller(false)}, status: emptyStatus}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch first := r.then; {
	case r.reported:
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
	if r.users++; r.reported {
		return nil, true
	}
	return r.op, false
}

// giveBack ends a borrow. If the engine has reported the operation, it completes r, and returns
// its result and whether this call was the first to do so.
func (r *Request) giveBack(complete bool) (_ Status, first bool, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if first = complete && !r.reported; first {
		r.complete()
	}
	if r.users--; r.users == 0 && r.reported && r.op != nil {
		r.op.Release()
		r.op = nil
	}
	if !complete {
		return emptyStatus, false, nil
	}
	return r.status, first, r.err
}

func (r *Request) complete() {
	r.reported = true
	switch {
	case r.op == nil:
	case r.op.Kind == engine.Recv:
		r.status, r.err = received(r.op, r.buf)
	default:
		r.status, r.err = emptyStatus, r.op.Err
	}
	if r.then != nil {
		r.err = r.then(r.status, r.err)
	}
	if r.err != nil {
		r.err = r.comm.fail(*r.call, r.err)
	}
	r.call, r.buf, r.then = nil, nil, nil
}

// Wait blocks until r is complete, or the context of the communicator that started it ends.
// The status means something only for a receive.
func (r *Request) Wait() (Status, error) {
	if r == nil {
		return emptyStatus, nil
	}
	if op, _ := r.borrow(); op != nil {
		r.comm.env.engine.Wait(engine.Call{Name: "Wait"}, op)
	}
	status, _, err := r.giveBack(true)
	return status, err
}

// Test reports whether r is complete, and if so returns what Wait would.
func (r *Request) Test() (Status, bool, error) {
	if r == nil {
		return emptyStatus, true, nil
	}
	op, _ := r.borrow()
	complete := op == nil || r.comm.env.engine.Test(op)
	status, _, err := r.giveBack(complete)
	return status, complete, err
}

// Cancel tries to withdraw a send or a receive, and does nothing to a collective. Wait must still
// follow, and returns either the finished operation's result or [context.Canceled].
func (r *Request) Cancel() {
	if r == nil {
		return
	}
	if op, _ := r.borrow(); op != nil {
		r.comm.env.engine.Cancel(op)
	}
	r.giveBack(false)
}

// few is the number of requests that can be waited for without an allocation.
const few = 64

// WaitAll completes all the requests, even if some fail, and joins their errors.
// Afterwards each one's Wait returns its own status and error at once.
func WaitAll(reqs ...*Request) error {
	call := engine.Call{Name: "WaitAll"}
	var owner *engine.Engine
	ops := make([]*engine.Op, 0, few)
	for _, r := range reqs {
		if r == nil {
			continue
		}
		switch op, _ := r.borrow(); {
		case op == nil:
		case owner == nil || owner == r.comm.env.engine:
			owner, ops = r.comm.env.engine, append(ops, op)
		default:
			r.comm.env.engine.Wait(call, op)
		}
	}
	if owner != nil {
		owner.Wait(call, ops...)
	}
	var failures []error
	for _, r := range reqs {
		if r == nil {
			continue
		}
		// When a job fails, all requests do, and a few say enough.
		if _, _, err := r.giveBack(true); err != nil && len(failures) < few && !slices.ContainsFunc(failures, alike(err)) {
			failures = append(failures, err)
		}
	}
	switch len(failures) {
	case 0:
		return nil
	case 1:
		return failures[0]
	}
	return errors.Join(failures...)
}

func alike(err error) func(error) bool {
	return func(other error) bool { return other.Error() == err.Error() }
}

// WaitAny completes one of the requests, and returns its index and what its Wait would.
// It skips those that are nil or already completed, and returns [Undefined] if none is left.
func WaitAny(reqs ...*Request) (int, Status, error) {
	call := engine.Call{Name: "WaitAny"}
	for {
		// Another goroutine may complete the same request first.
		if index, status, first, err := waitAny(call, reqs); first || index == Undefined {
			return index, status, err
		}
	}
}

func waitAny(call engine.Call, reqs []*Request) (index int, status Status, first bool, err error) {
	var owner *engine.Engine
	ops, pending := make([]*engine.Op, 0, few), make([]int, 0, few)
	index, status = Undefined, emptyStatus
	for i := 0; i < len(reqs) && index == Undefined && err == nil; i++ {
		r := reqs[i]
		if r == nil {
			continue
		}
		switch op, reported := r.borrow(); {
		case reported:
			r.giveBack(false)
		case op == nil:
			index, ops, pending = i, nil, append(pending, i)
		default:
			if owner != nil && owner != r.comm.env.engine {
				err = r.comm.fail(r.comm.call(call.Name), fmt.Errorf("%w: the requests belong to different ranks", ErrArgument))
			}
			owner, ops, pending = r.comm.env.engine, append(ops, op), append(pending, i)
		}
	}
	if len(ops) > 0 && err == nil {
		index = pending[owner.WaitAny(call, ops...)]
	}
	for _, i := range pending {
		if i == index {
			status, first, err = reqs[i].giveBack(true)
		} else {
			reqs[i].giveBack(false)
		}
	}
	return index, status, first, err
}
