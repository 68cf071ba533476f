package replay

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// An env is a rank's part in one job.
type env struct {
	at        *place
	world     *member
	finalized *event
}

// An event is the end of something's life.
type event struct {
	at    *place
	since since
	step  int
}

func (t *thread) event() *event { return &event{t.here(), t.now(), t.steps} }

// leftOut is the origin of the nil that Split returns.
const leftOut = "whether Split gave this rank a communicator"

// background is a context that never ends.
var background = unknown(saltBackground).with(nonNil)

func (t *thread) jobCall(c *invocation) value {
	switch c.call.Kind {
	case calls.Init:
		return c.first(handle(t.frame.moment(), t.joinJob()))
	case calls.Main:
		t.runJob(c.args[0])
	case calls.RunTest:
		t.runTest(c.args[1], c.args[2])
	default:
		if e, ok := t.settle(c.args[0]).p.(*env); ok {
			t.finalize(e)
		} else if t.env != nil {
			t.goBlind()
		}
	}
	return value{}
}

func (t *thread) joinJob() *env {
	t.counts[saltWorld]++
	t.env = &env{at: t.here(), world: t.group(mix(saltWorld, t.counts[saltWorld]), t.ranks).members[t.id]}
	t.env.world.env, t.handled = t.env, false
	return t.env
}

func (t *thread) runJob(fn value) {
	e := t.joinJob()
	c := &invocation{args: []value{e.world.value()}, results: string(code.ResultError), flags: code.ErrorExits}
	if err := t.apply(fn, c, true); t.halt == running && !t.assume(equal(err, value{}), true) {
		t.die()
	}
	if t.halt == running {
		t.finalize(e)
	}
}

// runTest replays mpitest.Run if the run has the size that it asks for. Each
// rank replays the test around it too, and so can't see what the others store.
func (t *thread) runTest(n, fn value) {
	if n = t.number(n); n.kind == kInt {
		t.addSize(int(n.n))
	}
	if n.kind == kInt && n.n == int64(t.size) || n.kind != kInt && t.size == likelySize {
		t.runJob(fn)
	}
	if body, ok := fn.p.(*closure); ok && t.halt == running {
		t.scramble(t.murkyValue(), body.bindings...)
		if t.resolve(body.target).fn != nil {
			body.fn.covered[0] = true // it is meant for n ranks and no other number
		}
	}
}

func (t *thread) finalize(e *env) {
	if e.finalized != nil {
		return
	}
	e.finalized = t.event()
	t.findLeaks(nil)
	t.await(&wait{ready: func() bool {
		return !slices.ContainsFunc(e.world.members, func(m *member) bool { return !m.left() })
	}})
}

// exit is the model of os.Exit.
func (t *thread) exit(c *invocation) value {
	if t.effect() && t.assume(equal(c.args[0], value{}), true) {
		t.endProcess()
		t.finished = true
		t.await(&wait{ready: func() bool { return false }})
	}
	t.die()
	return value{}
}

// endProcess checks a rank that ends with success.
func (t *thread) endProcess() {
	e := t.env
	if e == nil || e.finalized != nil {
		return
	}
	// To give up after an error is to fail the job, and the runtime says so.
	if !t.handled && !t.blind && t.entry.Whole && !slices.ContainsFunc(t.hunches, func(h *hunch) bool { return h.murky }) {
		f := fault{check: Lifecycle, at: e.at, keys: []*place{e.at}, message: "a rank can end after Init without calling Finalize, " +
			"which fails the whole job; defer Finalize, or use mpi.Main"}
		if t.frame.fn != t.base {
			f.note(t.here(), "the process exits here, and deferred calls do not run")
		}
		t.report(f)
	}
	t.die()
}

func (t *thread) nilComm(c *invocation, v value) {
	if !t.effect() {
		return
	}
	f := fault{at: t.here(), keys: []*place{t.here()}}
	switch {
	case !t.certain() || c.flags&code.ErrorExpected != 0:
	case v.why != nil && v.why.what == leftOut:
		f.check, f.keys = Lifecycle, []*place{v.why.at}
		f.message = fmt.Sprintf("%s is called on a communicator that is nil on the ranks that passed Undefined to Split; "+
			"test it for nil first", c.call.Name)
		f.note(v.why.at, "Split returns nil here")
		t.report(f)
	case t.entry.Main && !t.blind && !t.unsynced:
		f.check = Argument
		f.message = fmt.Sprintf("%s is called on a nil communicator, and fails; set it before the call", c.call.Name)
		t.report(f)
	}
	t.die()
}

func (t *thread) freeComm(v value) {
	if v = t.settle(v); v.isZero() {
		return
	}
	if cm := t.comm(&invocation{args: []value{v}}); cm.freed == nil {
		cm.freed = t.event()
	}
}

// checkOpen refuses an operation on a communicator that is gone.
func (t *thread) checkOpen(o *operation) {
	ended, by, advice := o.comm.freed, "Free", "free the communicator after its last use"
	if e := o.comm.env; ended == nil && e != nil {
		ended, by, advice = e.finalized, "Finalize", "finalize after the last call"
	}
	if ended == nil {
		return
	}
	o.refused = true
	if !t.sure(ended.since) || t.unsynced || o.flags&code.ErrorExpected != 0 || o.comm.cancellable && t.spawn != nil && ended.step > t.born {
		return
	}
	if ended.at.deferred() && o.at.deferred() {
		advice = "deferred calls run last to first, so defer " + by + " before it"
	}
	f := fault{check: Lifecycle, at: o.at, keys: []*place{ended.at}, message: fmt.Sprintf(
		"%s is called after %s at %s, so it fails with ErrClosed; %s", o.call.Name, by, ended.at, advice)}
	f.note(ended.at, by+" is called here")
	t.report(f)
}

// checkPileUp reports a loop whose earlier communicators can no longer be freed.
func (t *thread) checkPileUp(e *entry, m *member) {
	if !e.at.inLoop {
		return
	}
	stack := e.at.stack()
	made := append(t.made[stack], m)
	t.made[stack] = made
	if len(made) != guessedTrips || t.blind || slices.ContainsFunc(made, func(m *member) bool { return m.freed != nil || m.lost }) {
		return
	}
	if !t.reachable()[made[0]] {
		t.report(fault{check: Lifecycle, at: e.at, keys: []*place{e.at}, message: fmt.Sprintf(
			"%s makes a communicator on each trip of a loop and nothing frees it, so they pile up until Finalize; "+
				"call Free when the trip is done with it, or make it once before the loop", e.call.Name)})
	}
}

// freeMemory is mpi.Free.
func (t *thread) freeMemory(v value) {
	s := t.slice(v)
	o := s.array.obj
	f := fault{check: Lifecycle, at: t.here(), keys: []*place{t.here()}}
	switch {
	case s.capacity.isZero() || o.source == merged:
		return
	case o.freed != nil && t.sure(o.freed.since):
		f.keys = append(f.keys, o.freed.at)
		f.message = fmt.Sprintf("this memory was already freed at %s, so Free panics; free it once", o.freed.at)
		f.note(o.freed.at, "it is first freed here")
		t.report(f)
	case o.source == made && s.length.kind == kInt && s.length.n > 0 && t.certain():
		f.message = "this memory did not come from mpi.Alloc, so Free panics; leave it to the garbage collector"
		t.report(f)
	case !t.release(v, "freed") && o.source != made:
		o.freed = t.event()
	}
}

// usedAfterFree reports an access to memory that mpi.Free has released.
func (t *thread) usedAfterFree(o *object) {
	if !t.sure(o.freed.since) || t.unsynced || !t.effect() {
		return
	}
	f := fault{check: Lifecycle, at: t.here(), keys: []*place{o.freed.at}, message: fmt.Sprintf(
		"this memory is used after mpi.Free at %s, so it may be gone or hold other data; free it after its last use", o.freed.at)}
	f.note(o.freed.at, "it is freed here")
	t.report(f)
	o.freed = nil
}
