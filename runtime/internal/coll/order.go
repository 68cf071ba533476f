package coll

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// An order keeps a group's calls in the order in which they started.
type order struct {
	mu      sync.Mutex
	entered bool        // a goroutine is in Do or Start
	entrant engine.Call // its call
	working bool        // the worker has the group
	queue   []*turn
	refusal error // of all further calls
}

// A turn is a call's place in the queue.
type turn struct {
	call   *Call
	task   *engine.Op
	origin engine.Call
	stop   func() bool // stops following the call's context; may be nil
	ctx    context.Context
}

// Do runs a collective. ctx may be nil. Nothing in args escapes.
func (g *Group) Do(ctx context.Context, s *Signature, args *Args) error {
	behind, err := g.enter(s.Origin)
	if err != nil {
		return err
	}
	defer g.leave()
	c := &g.blocking
	if err := c.begin(ctx, g, s, args); err != nil {
		return err
	}
	if !behind {
		return c.End(g.run(c), args.Recv)
	}
	task := g.enqueue(c)
	defer task.Release()
	g.engine.Wait(c.Origin, task)
	return c.End(task.Err, args.Recv)
}

// Start starts a collective. Once the task has been reported, its owner ends the call.
func (g *Group) Start(ctx context.Context, s *Signature, args *Args) (c *Call, task *engine.Op, err error) {
	if _, err := g.enter(s.Origin); err != nil {
		return nil, nil, err
	}
	defer g.leave()
	c = new(Call)
	if err := c.begin(ctx, g, s, args); err != nil {
		return nil, nil, err
	}
	return c, g.enqueue(c), nil
}

// Meet waits until all ranks have called it, and fails the collectives that they
// call instead. It returns the first such mismatch. It does not wait once the
// group refuses calls.
func (g *Group) Meet(origin engine.Call) (first error) {
	for {
		err := g.Do(context.Background(), &Signature{Kind: Barrier, Internal: true, Origin: origin}, &Args{})
		if _, mismatch := err.(*failure); mismatch {
			first = cmp.Or(first, err)
		} else if g.refused() != nil {
			return first
		} else {
			return cmp.Or(first, err)
		}
	}
}

// enter admits one goroutine, and reports whether its call must queue behind others.
func (o *order) enter(origin engine.Call) (behind bool, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.refusal != nil:
		return false, o.refusal
	case o.entered:
		return false, fmt.Errorf("%w: another goroutine is in %v on this communicator; "+
			"goroutines that run their own collectives each need a Dup", errs.ErrMismatch, o.entrant)
	}
	o.entered, o.entrant = true, origin
	return o.working, nil
}

func (o *order) leave() {
	o.mu.Lock()
	o.entered = false
	o.mu.Unlock()
}

// refuse makes all further calls fail with err, unless they fail already.
func (o *order) refuse(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.refusal = cmp.Or(o.refusal, err)
}

func (o *order) refused() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.refusal
}

// enqueue hands c to the worker, and returns a task that completes with it.
func (g *Group) enqueue(c *Call) *engine.Op {
	task := engine.NewOp()
	task.Params = g.params(engine.Task, c)
	task.Collective = false // it is the user's request
	g.engine.Start(task)
	t := &turn{call: c, task: task, origin: c.Origin, ctx: c.ctx}

	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.working {
		g.working = true
		go g.work(t)
		return task
	}
	if t.ctx != nil {
		// The calls ahead may follow no context, and must not hold this one up.
		t.stop = context.AfterFunc(t.ctx, func() {
			g.refuse(outOfStep(t.origin, t.ctx.Err()))
			g.engine.Finish(task, t.ctx.Err())
		})
	}
	g.queue = append(g.queue, t)
	return task
}

// work runs queued calls until none is left.
func (g *Group) work(t *turn) {
	for t != nil {
		if t.stop != nil && !t.stop() {
			// Its owner has the call back, but the other ranks have yet to hear.
			g.run(&Call{Signature: Signature{Origin: t.origin}, ctx: t.ctx})
			t = g.next()
			continue
		}
		task, err := t.task, g.run(t.call)
		t = g.next() // first, so that a call that follows Wait finds the group idle
		g.engine.Finish(task, err)
	}
}

// next returns the next turn, or nil and gives up the group.
func (o *order) next() *turn {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.working = len(o.queue) > 0; !o.working {
		return nil
	}
	t := o.queue[0]
	o.queue[0], o.queue = nil, o.queue[1:]
	return t
}
