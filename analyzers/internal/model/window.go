package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A window is a communicator of its own, as in the runtime. Replay follows who
// uses which of its elements when, but not their values, which are all murky.

// A Window is one rank's side of a window.
type Window struct {
	Comm *Comm
	// Given says that it comes from a library's caller, who may have opened an epoch.
	Given bool
	// Joint says that the ranks are known to run this code together.
	Joint      bool
	Locks      []*WindowLock
	Incomplete []*Access
	Freed      *Event
	// Since is when its epochs last changed.
	Since hunch.Since

	lengths     []value.Value // by target; nil if they are not known
	parts       map[int]*value.Slice
	fenced      bool
	first       *Access // since the fence
	released    []*WindowLock
	vague       bool // an epoch may be open that replay does not know of
	lost        bool
	locksInLoop bool
	cuts        int // of the process, when it last looked
}

// A Part is one target's memory, as Local or Shared gives it.
type Part struct {
	Window *Window
	Target Target
}

// windowState is what a rank knows of windows.
type windowState struct {
	Windows []*Window
	Parts   map[*value.Object]Part
	order   order
}

// A WindowObserver is an [Observer] that also hears of windows.
type WindowObserver interface {
	// WindowRefused is a call on a window that the runtime is sure to refuse.
	WindowRefused(t Thread, r WindowRefusal)
	// Accessing is an access that the runtime accepts, before it counts as incomplete.
	Accessing(t Thread, a *Access)
	// LockedOut is a lock that its holder keeps a rank from, when no rank can move.
	LockedOut(t Thread, wanted, holder *WindowLock)
}

func (t Thread) tellWindows(tell func(WindowObserver)) {
	for _, o := range t.observers {
		if o, ok := o.(WindowObserver); ok {
			tell(o)
		}
	}
}

// Lose implements [memory.Resource].
func (w *Window) Lose() {
	w.lost = true
	w.forget()
}

// forget gives up what replay knows of the window's epochs.
func (w *Window) forget() {
	w.vague, w.first = true, nil
	for _, l := range w.Locks {
		l.Doubtful = true
	}
	w.complete(Target{All: true})
}

// forgetWindows follows code that replay has not seen.
func (k *Rank) forgetWindows() {
	for _, w := range k.Windows {
		w.forget()
		k.order.clock.unsure = true
	}
}

// CatchUp accounts for what replay has skipped since the rank last used a window.
func (k *Rank) CatchUp() {
	for _, w := range k.Windows {
		k.order.clock.unsure = k.order.clock.unsure || k.Replay.Loose != ""
		if w.cuts != k.Proc.Cuts {
			w.cuts, w.first, w.vague = k.Proc.Cuts, nil, w.vague || w.locksInLoop
			for _, l := range w.Locks {
				l.Doubtful = l.Doubtful || l.At.InLoop
			}
			w.complete(Target{All: true})
			k.order.clock.unsure = true
		}
	}
}

// blurWindows forgets what the rank has stored in windows, where others may since have written.
func (t Thread) blurWindows() {
	for _, w := range t.Windows {
		for target := range len(t.Ranks) {
			if part := w.parts[target]; part != nil {
				t.Fill(part, t.MurkyValue())
			}
		}
	}
}

// newWindow returns the rank's side of the window from a finished NewWindow.
func (t Thread) newWindow(e *Entry) value.Value {
	id := ident.Mix(e.Comm.id, uint64(e.index))
	m := &Member{Group: &Group{id: id}, Owner: t.Rank}
	var lengths []value.Value
	if e.round != nil {
		var ranks []*Rank
		for _, other := range e.round.entries {
			ranks, lengths = append(ranks, other.Comm.Owner), append(lengths, other.Args[1])
		}
		m = t.group(id, ranks).Members[e.Comm.Index]
	}
	m.env = e.Comm.env
	w := t.addWindow(&Comm{m, e.Comm.Context})
	w.lengths, w.Joint = lengths, true
	t.addPart(w, m.Index, e.Args[1])
	return value.Handle(id, w)
}

func (t Thread) addWindow(cm *Comm) *Window {
	if t.Parts == nil {
		t.Parts = map[*value.Object]Part{}
	}
	w := &Window{Comm: cm, Since: t.Now(), parts: map[int]*value.Slice{}, cuts: t.Cuts}
	t.windows[cm.Member], t.Windows = w, append(t.Windows, w)
	return w
}

func (t Thread) addPart(w *Window, target int, length value.Value) {
	s := t.NewSlice(ident.Mix(w.Comm.id, uint64(target)), t.MurkyValue(), length, length)
	s.Array.Obj.Source, s.Array.Obj.Serial = value.Assumed, 0
	s.Array.Obj.Watchers++
	w.parts[target], t.Parts[s.Array.Obj] = s, Part{w, Target{Rank: value.Int(int64(target))}}
}

// window returns the window that a call is made on, or nil if the path ends.
func (t Thread) window(c *RuntimeCall) *Window {
	if w, ok := t.Settle(c.Args[0]).P.(*Window); ok {
		return w
	}
	cm := t.comm(c)
	if t.Halt != interp.Running || t.windows[cm.Member] == nil && !t.Effect() {
		return nil
	}
	if t.windows[cm.Member] == nil {
		w := t.addWindow(cm)
		w.Given, w.vague, w.lost = true, true, cm.alias
	}
	return t.windows[cm.Member]
}

// windowPart is Local or Shared. All ranks may run on one host, where Shared is never nil.
func (t Thread) windowPart(c *RuntimeCall) value.Value {
	w := t.window(c)
	if w == nil {
		return value.Value{}
	}
	t.reached(t.Here(), "")
	w.Comm.spoilCounters()
	target := value.Int(int64(w.Comm.Index))
	if c.Call.Has(calls.Dest) {
		target = t.Number(c.Args[1])
	}
	i := int(target.N)
	switch {
	case w.Freed != nil, target.Kind != value.KindInt:
		return t.MurkyValue()
	case w.parts[i] != nil:
	case i < 0 || i >= len(w.Comm.Members) || !t.Effect():
		return t.MurkyValue()
	case w.lengths == nil:
		t.addPart(w, i, t.MurkyValue().With(value.Natural))
	default:
		t.addPart(w, i, w.lengths[i])
	}
	return w.parts[i].Value()
}

// windowCall carries out any other call that makes a window, or is made on one.
func (t Thread) windowCall(c *RuntimeCall) value.Value {
	o := &Operation{RuntimeCall: c, At: t.Here(), Send: &Buffer{Idle: true}, Recv: &Buffer{Idle: true}}
	kind := c.Call.Kind
	if kind == calls.NewWindow {
		kept := *c.Invocation
		kept.Args = []value.Value{c.Args[0], t.Number(c.Args[1])}
		if o.RuntimeCall, o.Comm = (&RuntimeCall{&kept, c.Call}), t.comm(c); t.Halt != interp.Running {
			return value.Value{}
		}
		return t.collective(o)
	}
	if kind == calls.FreeWindow && t.Settle(c.Args[0]).IsZero() {
		return value.Value{}
	}
	w := t.window(c)
	if w == nil || kind == calls.FreeWindow && w.Freed != nil {
		return value.Value{}
	}
	if o.Comm = w.Comm; w.lost {
		w.forget()
	}
	if w.Freed != nil {
		t.refuseOn(w, WindowRefusal{Operation: o, Reason: WindowFreed}, w.Freed.Since)
		t.Doubt()
		return t.MurkyResults(c.Invocation)
	}
	t.blurWindows()
	if kind.Collective() {
		return t.windowCollective(o, w)
	}
	t.checkOpen(o)
	target := Target{All: !c.Call.Has(calls.Dest)}
	if !target.All {
		target.Rank = t.checkRank(o, calls.Dest)
	}
	t.account(o.At, w.lacks(target))
	switch {
	case t.Halt != interp.Running:
		return value.Value{}
	case o.refused:
		w.forget()
	case value.Same(target.Rank, value.Int(calls.ProcNull)):
	case kind == calls.Access || kind == calls.Atomic:
		if ticket, ok := t.drawTicket(t.access(o, w, target)); ok {
			return c.First(ticket)
		}
	case kind == calls.Unlock:
		t.unlock(o, w, target)
	case kind == calls.Flush:
		t.checkEpoch(o, w, target)
		w.complete(target)
	default:
		t.lock(o, w, target)
	}
	return t.MurkyResults(c.Invocation)
}

// lacks says why a call on a target can't be checked in full, or returns "".
func (w *Window) lacks(target Target) string {
	switch {
	case w.lost || w.Comm.opaque():
		return "replay has lost track of its window"
	case !target.All && target.Rank.Kind != value.KindInt:
		return "replay does not know its target"
	}
	return ""
}

// windowCollective is Fence or Free.
func (t Thread) windowCollective(o *Operation, w *Window) value.Value {
	frees := o.Call.Kind == calls.FreeWindow
	// A deferred Free also runs when the job fails anyway, so what it leaves is judged when the rank succeeds.
	if !frees || !o.At.Deferred() {
		if i := slices.IndexFunc(w.Locks, func(l *WindowLock) bool { return !l.Doubtful }); i >= 0 {
			t.refuseOn(w, WindowRefusal{Operation: o, Reason: LockHeld, Lock: w.Locks[i]}, w.Locks[i].Since)
		} else if frees && len(w.Incomplete) > 0 {
			t.refuseOn(w, WindowRefusal{Operation: o, Reason: NotComplete, Access: w.Incomplete[0]}, w.Incomplete[0].Since)
		}
		w.Locks = nil
		w.complete(Target{All: true})
	}
	o.refused = false // the other ranks' calls are no further mistake
	result := t.collective(o)
	if t.Halt != interp.Running {
		return value.Value{}
	}
	if w.fenced, w.first, w.vague, w.Joint, w.Since = true, nil, w.lost, true, t.Now(); frees {
		w.Freed = t.event()
		t.Windows = slices.DeleteFunc(t.Windows, func(other *Window) bool { return other == w && len(w.Locks)+len(w.Incomplete) == 0 })
	}
	return result
}
