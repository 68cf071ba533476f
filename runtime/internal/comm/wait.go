package comm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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
			r.giveBack(call, false)
		case op == nil:
			index, ops, pending = i, nil, append(pending, i)
		default:
			if owner != nil && owner != r.comm.env.engine {
				err = r.comm.Fail(call.Origin(), fmt.Errorf("%w: the requests belong to different ranks", errs.ErrArgument))
			}
			owner, ops, pending = r.comm.env.engine, append(ops, op), append(pending, i)
		}
	}
	if len(ops) > 0 && err == nil {
		index = pending[owner.WaitAny(call.origin, ops...)]
	}
	for _, i := range pending {
		if i == index {
			status, first, err = reqs[i].giveBack(call, true)
		} else {
			reqs[i].giveBack(call, false)
		}
	}
	return index, status, first, err
}
