package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// An Env is a rank's part in one job.
type Env struct {
	At        *code.Place
	world     *Member
	finalized *Event
}

func (*Env) Lose() {}

// An Event is the end of something's life.
type Event struct {
	At    *code.Place
	Since hunch.Since
	Step  int
	By    *calls.Call // that ended a file
}

func (t Thread) event() *Event { return &Event{At: t.Here(), Since: t.Now(), Step: t.Steps} }

// LeftOut is the origin of the nil that Split returns.
const LeftOut = "whether Split gave this rank a communicator"

func (t Thread) jobCall(c *RuntimeCall) value.Value {
	switch c.Call.Kind {
	case calls.Init:
		return c.First(value.Handle(t.Frame.Moment(), t.joinJob()))
	case calls.Main:
		t.runJob(c.Args[0])
	case calls.RunTest:
		t.runTest(c.Args[1], c.Args[2])
	default:
		if e, ok := t.Settle(c.Args[0]).P.(*Env); ok {
			t.finalize(e)
		} else if t.env != nil {
			t.GoBlind()
		}
	}
	return value.Value{}
}

func (t Thread) joinJob() *Env {
	t.joined++
	t.env = &Env{At: t.Here(), world: t.group(ident.Mix(value.SaltWorld, t.joined), t.Ranks).Members[t.ID]}
	t.env.world.env, t.Handled, t.Alike = t.env, false, false
	return t.env
}

func (t Thread) runJob(fn value.Value) {
	e := t.joinJob()
	c := &interp.Invocation{Args: []value.Value{e.world.value()}, Results: string(code.ResultError), Flags: code.ErrorExits}
	if err := t.Apply(fn, c, true); t.Halt == interp.Running && !t.Assume(value.Equal(err, value.Value{}), true) {
		t.Die()
	}
	if t.Halt == interp.Running {
		t.finalize(e)
	}
}

// runTest replays mpitest.Run if the run has the size that it asks for. Each
// rank replays the test around it too, and so can't see what the others store.
func (t Thread) runTest(n, fn value.Value) {
	if n = t.Number(n); n.Kind == value.KindInt {
		t.WantSize(n.N)
	}
	if n.Kind == value.KindInt && n.N == int64(t.Size) || n.Kind != value.KindInt && t.Size == finding.LikelySize {
		t.runJob(fn)
	}
	if body, ok := fn.P.(*interp.Closure); ok && t.Halt == interp.Running {
		t.Scramble(t.MurkyValue(), body.Bindings...)
		if t.Resolve(body.Target).Func != nil {
			body.Func.Covered[0] = true // it is meant for n ranks and no other number
		}
	}
}

func (t Thread) finalize(e *Env) {
	if e.finalized != nil {
		return
	}
	e.finalized = t.event()
	if e == t.env {
		t.Alike = t.Whole && !t.IsMain // outside mpitest.Run a test is one process
	}
	for _, o := range t.observers {
		o.Leaving(t, nil)
	}
	t.Await(&interp.Wait{Ready: func() bool {
		return !slices.ContainsFunc(e.world.Members, func(m *Member) bool { return !m.Left() })
	}})
}

// endProcess ends a rank with success, which fails the job if it has not finalized.
func (t Thread) endProcess() {
	if t.env == nil || t.env.finalized != nil {
		return
	}
	for _, o := range t.observers {
		o.Quitting(t, t.env)
	}
	t.Die()
}

func (t Thread) freeComm(c *RuntimeCall) {
	if t.Settle(c.Args[0]).IsZero() {
		return
	}
	if cm := t.comm(c); cm.Freed == nil {
		if cm.Freed = t.event(); cm.plain != nil && cm.plain.Freed == nil {
			cm.plain.Freed = cm.Freed
		}
	}
}

// freeMemory is mpi.Free.
func (t Thread) freeMemory(c *RuntimeCall) {
	s := t.Slice(c.Args[0])
	o, op := s.Array.Obj, &Operation{RuntimeCall: c, At: t.Here()}
	switch {
	case s.Capacity.IsZero() || o.Source == value.Merged:
	case t.Freed[o] != nil && t.Sure(t.Freed[o].Since):
		t.refuse(Refusal{Operation: op, Reason: FreedTwice, End: t.Freed[o]})
	case o.Source == value.Made && s.Length.Kind == value.KindInt && s.Length.N > 0 && t.Certain():
		t.refuse(Refusal{Operation: op, Reason: ForeignMemory})
	default:
		inFlight := slices.ContainsFunc(t.Pending, func(q *Request) bool { return !q.Lost && slices.Contains(q.objects(), o) })
		if t.Release(c.Args[0], "freed"); !inFlight && o.Source != value.Made {
			t.Freed[o] = t.event()
			o.Watchers++
		}
	}
}
