package coll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// An order keeps a group's calls in the order in which they started.
type order struct {
	entrant atomic.Int64          // while a goroutine is in Do or Start, its site, doubled, plus 1
	refusal atomic.Pointer[error] // of all further calls
	working atomic.Bool           // the worker has the group; changed under mu

	mu    sync.Mutex
	queue []*turn
}

// A turn is a call's place in the queue.
type turn struct {
	call   *Call
	task   *engine.Op
	origin site.Call
	stop   func() bool // stops following the call's context; may be nil
	ctx    context.Context
}

// Do runs a collective. ctx may be nil. Nothing in args escapes.
func (g *Group) Do(ctx context.Context, s *Signature, args *Args) error {
	if !g.enter() {
		return g.denial()
	}
	if !g.working.Load() && (ctx == nil || ctx.Err() == nil) && g.shortcut(s, args) {
		g.leave()
		return nil
	}
	c, returned := &g.blocking, false
	defer func() {
		if !returned {
			g.refuse(outOfStep(c.origin(), errPanicked))
			c.end(errPanicked, nil)
		}
		g.leave()
	}()
	err := c.begin(ctx, g, s, args)
	switch {
	case err != nil:
	case g.working.Load():
		err = c.end(g.runBehind(c), args.Recv)
	default:
		if c.Kind != Barrier && !g.engine.Unclaimed() {
			c.check()
		}
		err = c.end(g.run(c), args.Recv)
	}
	returned = true
	return err
}

// errPanicked ends a call in which the user's operation or marshaler did not return.
var errPanicked = errors.New("it panicked")

// runBehind has the worker run a blocking call, after those that it has yet to finish.
func (g *Group) runBehind(c *Call) error {
	task := g.enqueue(c)
	defer task.Release()
	g.engine.Wait(c.Origin, task)
	return task.Err
}

// Start starts a collective. Once the task has been reported, its owner calls [Call.Finish].
func (g *Group) Start(ctx context.Context, s *Signature, args *Args) (c *Call, task *engine.Op, err error) {
	if !g.enter() {
		return nil, nil, g.denial()
	}
	defer g.leave()
	c = idleCalls.Get().(*Call)
	if err := c.begin(ctx, g, s, args); err != nil {
		return nil, nil, err
	}
	c.into = args.Recv
	c.recv.Keep(args.Recv)
	return c, g.enqueue(c), nil
}

// Meet waits until all ranks have called it, and fails the collectives that they
// call instead. It returns the first such mismatch. It does not wait once the
// group refuses calls.
func (g *Group) Meet(origin site.Call) (first error) {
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

// enter admits one goroutine at a time. If it reports false, denial says why.
func (o *order) enter() bool {
	return o.refusal.Load() == nil && o.entrant.CompareAndSwap(0, unlocated)
}

// unlocated is the entrant whose site is not yet known.
const unlocated = 1

func (o *order) denial() error {
	if err := o.refused(); err != nil {
		return err
	}
	// The other goroutine is about to leave or to name its site, unless the user's code holds it up.
	other := o.entrant.Load()
	for deadline := time.Now().Add(time.Second); other == unlocated && time.Now().Before(deadline); other = o.entrant.Load() {
		runtime.Gosched()
	}
	which := "a collective"
	if at := site.Site(other >> 1); at != 0 {
		which = fmt.Sprint("the collective at ", at)
	}
	return fmt.Errorf("%w: another goroutine is in %s on this communicator; "+
		"goroutines that run their own collectives each need a Dup", errs.ErrMismatch, which)
}

// origin returns the user's call with its site. Only the goroutine that made the call can find that.
func (c *Call) origin() site.Call {
	if !c.queued {
		c.Origin.Locate()
		c.group.entrant.Store(int64(c.Origin.Site)<<1 | 1)
	}
	return c.Origin
}

func (o *order) leave() { o.entrant.Store(0) }

// refuse makes all further calls fail with err, unless they fail already.
func (o *order) refuse(err error) { o.refusal.CompareAndSwap(nil, &err) }

func (o *order) refused() error {
	if err := o.refusal.Load(); err != nil {
		return *err
	}
	return nil
}

// enqueue hands c to the worker, and returns a task that completes with it.
func (g *Group) enqueue(c *Call) *engine.Op {
	if c.fail(c.claim()); c.fault == nil {
		c.recv.Guard(&c.send)
	}
	task := g.engine.NewOp()
	task.Params = g.params(engine.Task, c)
	c.queued = true
	if c.Nonblocking && !g.working.Load() && g.prime(c) {
		c.turn = turn{call: c, task: task, origin: c.Origin}
		g.working.Store(true)
		g.engine.Defer(task)
		return task
	}
	g.engine.Start(task)
	t := &turn{call: c, task: task, origin: c.Origin, ctx: c.ctx}

	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.working.Swap(true) {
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
			g.run(&Call{Signature: Signature{Origin: t.origin}, ctx: t.ctx, queued: true})
			t = g.next()
			continue
		}
		t = g.take(t)
	}
}

// take runs a turn, and returns the next.
func (g *Group) take(t *turn) (next *turn) {
	var err error
	returned := false
	defer func() {
		if !returned {
			p := &panicked{recover(), t.origin, debug.Stack()}
			err, g.failure = p, p
			g.refuse(outOfStep(t.origin, errPanicked))
		}
		next = g.next() // first, so that a call that follows Wait finds the group idle
		if g.engine.Finish(t.task, err); !returned && next != nil {
			go g.work(next) // this goroutine may be exiting
			next = nil
		}
	}()
	err, returned = g.run(t.call), true
	return nil
}

// A panicked is a user's operation that did not return to the worker. The call that
// completes its request panics in turn, so that the rank ends as for any other panic.
type panicked struct {
	value  any // nil after runtime.Goexit
	origin site.Call
	stack  []byte
}

func (p *panicked) Error() string {
	what := p.value
	if what == nil {
		what = "runtime.Goexit"
	}
	return fmt.Sprintf("%v\n\nin the operation of %v:\n%s", what, p.origin, p.stack)
}

func (p *panicked) Unwrap() error {
	err, _ := p.value.(error)
	return err
}

// next returns the next turn, or nil and gives up the group.
func (o *order) next() *turn {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 {
		o.working.Store(false)
		return nil
	}
	t := o.queue[0]
	o.queue[0], o.queue = nil, o.queue[1:]
	return t
}
