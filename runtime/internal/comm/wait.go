package comm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// few is the number of requests that can be waited for without an allocation.
const few = 64

// enterAll begins a call on requests, any of which may be nil.
func enterAll(name string, reqs []*Request) Call {
	for i, r := range reqs {
		if r = cmp.Or(r, reqs[len(reqs)-1-i]); r != nil && !r.comm.IsNil() {
			return r.enter(name)
		}
	}
	return Call{origin: site.Call{Name: name}}
}

// WaitAll is mpi.WaitAll.
func WaitAll(reqs []*Request) error {
	call := enterAll("WaitAll", reqs)
	return call.Leave(call.waitAll(reqs))
}

func (call *Call) waitAll(reqs []*Request) error {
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
			r.comm.env.engine.Wait(call.origin, op)
		}
	}
	if owner != nil {
		owner.Wait(call.origin, ops...)
	}
	var failures []error
	for _, r := range reqs {
		if r == nil {
			continue
		}
		// When a job fails, all requests do, and a few say enough.
		if _, _, err := r.giveBack(call, true); err != nil && len(failures) < few && !slices.ContainsFunc(failures, alike(err)) {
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

// WaitAny is mpi.WaitAny.
func WaitAny(reqs []*Request) (int, Status, error) {
	call := enterAll("WaitAny", reqs)
	for {
		// Another goroutine may complete the same request first.
		if index, status, first, err := call.waitAny(reqs); first || index == Undefined {
			return index, status, call.Leave(err)
		}
	}
}

func (call *Call) waitAny(reqs []*Request) (index int, status Status, first bool, err error) {
	if len(reqs) <= few || call.comm == nil {
		return call.scan(reqs, true)
	}
	// Going through a long list costs more than a message, so that comes last. It marks the
	// operations, and the calls that follow then learn from the engine which are complete.
	if index, status, first, err = call.takeReady(reqs, 0); index != Undefined {
		return index, status, first, err
	}
	if index, status, first, err = call.scan(reqs[:few], false); index != Undefined {
		return index, status, first, err
	}
	if index, status, first, err = call.takeReady(reqs, time.Duration(len(reqs))*scanTime); index != Undefined {
		return index, status, first, err
	}
	return call.scan(reqs, true)
}

// scanTime is about what scan spends on a pending request.
const scanTime = 50 * time.Nanosecond

// takeReady completes a request that is still where it was when its operation was marked.
// The index is Undefined if it finds none.
func (call *Call) takeReady(reqs []*Request, patience time.Duration) (index int, _ Status, first bool, _ error) {
	const tries = 4 // the list may have changed throughout
	for range tries {
		place, ok := call.comm.env.engine.Ready(patience)
		if !ok {
			break
		}
		if place < len(reqs) {
			if index, status, first, err := call.scan(reqs[place:place+1], false); index != Undefined {
				return place, status, first, err
			}
		}
	}
	return Undefined, emptyStatus, false, nil
}

// scan completes the first of the requests that is done. If there is none it waits for one, or else
// gives the index Undefined.
func (call *Call) scan(reqs []*Request, wait bool) (index int, status Status, first bool, err error) {
	var owner *engine.Engine
	ops, places := make([]*engine.Op, 0, few), make([]int, 0, few)
	index, status = Undefined, emptyStatus
	for i := 0; i < len(reqs) && index == Undefined && err == nil; i++ {
		r := reqs[i]
		if r == nil || r.reported.Load() {
			continue
		}
		switch op, reported := r.borrow(); {
		case reported:
			r.giveBack(call, false)
		case op == nil:
			index, ops, places = i, nil, append(places, i)
		default:
			if owner != nil && owner != r.comm.env.engine {
				err = r.comm.Fail(call.Origin(), fmt.Errorf("%w: the requests belong to different ranks", errs.ErrArgument))
			}
			owner, ops, places = r.comm.env.engine, append(ops, op), append(places, i)
		}
	}
	switch {
	case len(ops) == 0 || err != nil:
	case wait:
		if len(reqs) > few {
			owner.Mark(ops, places)
		}
		index = places[owner.WaitAny(call.origin, ops...)]
	default:
		if i := owner.TestAny(ops...); i >= 0 {
			index = places[i]
		}
	}
	for _, i := range places {
		if i != index {
			reqs[i].giveBack(call, false)
		}
	}
	if index != Undefined {
		status, first, err = reqs[index].giveBack(call, true)
	}
	return index, status, first, err
}
