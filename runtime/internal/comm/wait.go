package comm

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// few is the number of requests that can be waited for without an allocation.
const few = 64

// rankOf returns the rank of some of the requests, any of which may be nil.
func rankOf(reqs []*Request) *Env {
	for i, r := range reqs {
		if r != nil && r.env != nil {
			return r.env
		}
		// Programs that set finished requests to nil tend to do so from the start.
		if r = reqs[len(reqs)-1-i]; r != nil && r.env != nil {
			return r.env
		}
	}
	return nil
}

// WaitAll is mpi.WaitAll.
func WaitAll(reqs []*Request) error {
	var call Call
	e := rankOf(reqs)
	call.Enter(e.World(), "WaitAll")
	var failures []error
	for _, r := range reqs[e.settleAll(&call, reqs):] {
		if r == nil {
			continue
		}
		_, err := r.wait(&call)
		// When a job fails, all requests do, and a few say enough.
		if err != nil && len(failures) < few && !slices.ContainsFunc(failures, alike(err)) {
			failures = append(failures, err)
		}
	}
	if failures == nil {
		return call.Leave(nil)
	}
	if len(failures) == 1 {
		return call.Leave(failures[0])
	}
	return call.Leave(errors.Join(failures...))
}

// settleAll waits for the requests that are e's, and settles those that it can. It returns
// the index of the first that is left, or len(reqs).
func (e *Env) settleAll(call *Call, reqs []*Request) (left int) {
	ops, used := make([]*engine.Op, 0, few), make([]int32, 0, few)
	left = len(reqs)
	l := e.lock()
	// What is complete already is dealt with while the rest is on its way.
	for i, r := range reqs {
		switch {
		case r == nil || r.env == e && r.settle(l):
		case r.env == e && r.pending() != nil:
			r.progress().users++
			ops, used = append(ops, r.pending()), append(used, int32(i))
		default:
			left = min(left, i)
		}
	}
	if len(ops) > 0 {
		l.Wait(&call.origin, ops...)
	}
	for _, i := range used {
		if reqs[i].leave(l); !reqs[i].settle(l) {
			left = min(left, int(i))
		}
	}
	unlock(l)
	return left
}

func alike(err error) func(error) bool {
	return func(other error) bool { return other.Error() == err.Error() }
}

// WaitAny is mpi.WaitAny.
func WaitAny(reqs []*Request) (int, Status, error) {
	e := rankOf(reqs)
	call := e.World().Enter("WaitAny")
	for {
		l := e.lock()
		index, err := e.pick(l, &call, reqs)
		if index == Undefined {
			unlock(l)
			return index, emptyStatus, call.Exit(err)
		}
		r := reqs[index]
		if r.env != e {
			unlock(l)
			l = r.env.lock()
		}
		// Another goroutine may complete the same request first.
		if status, first, err := r.complete(l, &call); first {
			return index, status, call.Leave(err)
		}
	}
}

// pick returns the index of a request that is done, or Undefined if none is left.
func (e *Env) pick(l *engine.Locked, call *Call, reqs []*Request) (int, error) {
	// Going through a long list costs more than a message, so that comes last. It marks the
	// operations, and the calls that follow then learn from the engine which are complete.
	if len(reqs) > few && e != nil {
		if i := e.pickMarked(l, reqs, 0); i != Undefined {
			return i, nil
		}
		for i, r := range reqs[:few] {
			if e.isDone(l, r) {
				return i, nil
			}
		}
		if i := e.pickMarked(l, reqs, time.Duration(len(reqs))*scanTime); i != Undefined {
			return i, nil
		}
	}
	return e.scan(l, call, reqs)
}

// scanTime is about what scan spends on a pending request.
const scanTime = 20 * time.Nanosecond

// isDone reports whether r is e's and can be completed now. If so, it must be.
func (e *Env) isDone(l *engine.Locked, r *Request) bool {
	return r != nil && r.env == e && !r.reported() && (r.pending() == nil || l.TestAny(r.pending()) == 0)
}

// pickMarked is pick for a request that is still where it was when its operation was marked.
func (e *Env) pickMarked(l *engine.Locked, reqs []*Request, patience time.Duration) int {
	const tries = 4 // the list may have changed throughout
	for range tries {
		i, ok := l.Ready(patience)
		if !ok {
			break
		}
		if i < len(reqs) && e.isDone(l, reqs[i]) {
			return i
		}
	}
	return Undefined
}

// scan is pick for any list.
func (e *Env) scan(l *engine.Locked, call *Call, reqs []*Request) (int, error) {
	ops, places := make([]*engine.Op, 0, few), make([]int, 0, few)
	for i, r := range reqs {
		switch {
		case r == nil:
		case r.env != nil && r.env != e:
			return Undefined, fmt.Errorf("%w: the requests belong to different ranks", errs.ErrArgument)
		case r.env != e:
			if !r.orphanReported() {
				return i, nil
			}
		case r.reported():
		case r.pending() == nil:
			return i, nil
		default:
			ops, places = append(ops, r.pending()), append(places, i)
		}
	}
	if len(ops) == 0 {
		return Undefined, nil
	}
	if len(reqs) > few {
		l.Mark(ops, places)
	}
	for _, i := range places {
		reqs[i].progress().users++
	}
	index := places[l.WaitAny(&call.origin, ops...)]
	for _, i := range places {
		reqs[i].leave(l)
	}
	return index, nil
}

// orphanReported reports whether a request that has no rank is complete.
func (r *Request) orphanReported() bool {
	orphans.Lock()
	defer orphans.Unlock()
	return r.reported()
}
