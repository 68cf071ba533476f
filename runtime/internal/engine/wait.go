package engine

import (
	"context"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/site"
)

// Wait waits for all the operations on behalf of a call, whose site is found if it is needed and unset.
func (e *Engine) Wait(call site.Call, ops ...*Op) {
	e.lock()
	e.waitAll(&call, ops)
	e.unlock()
}

// Wait is [Engine.Wait]. Like WaitAny and Test, it unlocks the engine meanwhile.
func (l *Locked) Wait(call *site.Call, ops ...*Op) { (*Engine)(l).waitAll(call, ops) }

// WaitAny waits for one of the operations, of which there is at least one, and returns its index.
func (l *Locked) WaitAny(call *site.Call, ops ...*Op) int {
	e := (*Engine)(l)
	i := e.await(call, ops, nil)
	if e.choose != nil {
		i = e.chooseDone(ops)
	}
	e.retire(ops[i])
	return i
}

// Test makes some progress and reports whether op is complete.
func (l *Locked) Test(call *site.Call, op *Op) bool {
	e := (*Engine)(l)
	if op.state != done {
		e.poll()
		e.followContext(op)
	}
	complete := op.state == done
	if complete {
		e.retire(op)
	} else {
		e.notePoll(call, op)
	}
	e.afterPoll(complete)
	return complete
}

func (e *Engine) waitAll(call *site.Call, ops []*Op) {
	for i, op := range ops {
		if len(e.deferred) > 0 {
			e.runIfDeferred(call, op)
		}
		if op.state != done {
			e.await(call, ops[i:i+1], ops[i+1:])
		}
		e.retire(op)
	}
}

// await returns the index of a complete operation among ops, and releases the mutex while it
// waits. The call will go on to wait for those in later.
func (e *Engine) await(call *site.Call, ops, later []*Op) int {
	for {
		if i := firstDone(ops); i >= 0 {
			return i
		}
		if !e.spin(ops) {
			e.park(call, ops, later)
		}
	}
}

func firstDone(ops []*Op) int {
	for i, op := range ops {
		if op.state == done {
			return i
		}
	}
	return -1
}

// followContext cancels op if its context has ended.
func (e *Engine) followContext(op *Op) {
	if op.Ctx != nil {
		if err := op.Ctx.Err(); err != nil {
			if e.cancel(op, err); op.state >= announced && !e.overdue[op.order] {
				e.hurry(op, err)
			}
		}
	}
}

// A waiter is a parked goroutine.
type waiter struct {
	call  site.Call
	since time.Duration
	ops   []*Op
	index int // in pacing.parked, or -1 once signaled
	ready chan struct{}
	stops []func() bool // of the contexts that it follows
}

// maxLater bounds the operations that a waiter notes for reports, and with that the cost of parking.
const maxLater = 1024

// park sleeps until one of ops is complete or its context ends. It may return early.
// Deadlock detection looks for this function in goroutine dumps.
//
//go:noinline
func (e *Engine) park(call *site.Call, ops, later []*Op) {
	w := e.newWaiter()
	call.Locate()
	w.call, w.ops = *call, append(append(w.ops, ops...), later[:min(len(later), maxLater)]...)
	w.index, w.since = len(e.parked), now()
	e.parked = append(e.parked, w)
	var followed <-chan struct{}
	for _, op := range ops {
		op.waiters = append(op.waiters, w)
		// A context that has ended has no more to say. It is checked again below,
		// so that one that ends in between is not missed.
		if op.Ctx != nil && op.Ctx.Done() != followed && op.Ctx.Err() == nil {
			followed = op.Ctx.Done()
			w.stops = append(w.stops, context.AfterFunc(op.Ctx, func() { e.interrupt(w) }))
		}
	}
	for _, op := range ops {
		e.followContext(op)
	}
	if firstDone(ops) >= 0 || e.progress(true) || !e.arm() {
		e.signal(w)
	}
	e.unlock()
	<-w.ready
	e.lock()
	for _, op := range ops {
		op.waiters = slices.DeleteFunc(op.waiters, func(other *waiter) bool { return other == w })
		e.followContext(op)
	}
	for _, stop := range w.stops {
		stop()
	}
	clear(w.ops)
	w.call, w.ops, w.stops = site.Call{}, w.ops[:0], nil
	e.idleWaiters = append(e.idleWaiters, w)
}

func (e *Engine) newWaiter() *waiter {
	n := len(e.idleWaiters)
	if n == 0 {
		return &waiter{ready: make(chan struct{}, 1)}
	}
	w := e.idleWaiters[n-1]
	e.idleWaiters = e.idleWaiters[:n-1]
	return w
}

func (e *Engine) interrupt(w *waiter) {
	e.lock()
	e.signal(w)
	e.unlock()
}

// signal wakes w if it is parked.
func (e *Engine) signal(w *waiter) {
	if w.index < 0 {
		return
	}
	last := e.parked[len(e.parked)-1]
	e.parked[w.index], last.index = last, w.index
	e.parked, w.index = e.parked[:len(e.parked)-1], -1
	w.ready <- struct{}{}
}
