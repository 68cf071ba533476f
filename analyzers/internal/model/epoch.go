package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Target is one rank of a window, or all.
type Target struct {
	Rank value.Value
	All  bool
}

// Covers reports whether two targets of one rank's calls are sure to share a rank.
func (a Target) Covers(b Target) bool {
	return a.All || b.All || value.Same(a.Rank, b.Rank) && !value.IsSummary(a.Rank)
}

// MayCover reports whether two targets might share a rank.
func (a Target) MayCover(b Target) bool {
	d, known := value.Distance(a.Rank, b.Rank)
	return a.All || b.All || !known || d == 0 || value.IsSummary(a.Rank)
}

// isPlain reports whether the target means the same to all ranks.
func (a Target) isPlain() bool { return a.All || a.Rank.Kind == value.KindInt }

// An Access is a use of a window's elements.
type Access struct {
	*Operation
	Window         *Window
	Target         Target
	Offset, Length value.Value
	Src, Dst       *value.Slice // nil if it has none
	Writes, Atomic bool
	Since          hunch.Since
	Done           *Moment // nil while it is incomplete
}

// A WindowReason is why the runtime refuses a call on a window.
type WindowReason uint8

const (
	NoEpoch          WindowReason = iota // lock may be one on another target
	OutOfBounds                          // access, of a part with length elements
	LockedTwice                          // lock
	LockInFenceEpoch                     // access
	NotLocked                            // lock may be one that the call does not end
	LockHeld                             // lock
	NotComplete                          // access
	WindowFreed
)

// A WindowRefusal is an error that the runtime returns at once. The comments on the reasons say which fields count.
type WindowRefusal struct {
	*Operation
	Reason WindowReason
	Window *Window
	Target Target
	Lock   *WindowLock
	Access *Access
	Length value.Value
}

// refuseOn refuses a call because of what has happened since some moment.
func (t Thread) refuseOn(w *Window, r WindowRefusal, since hunch.Since) {
	if r.Window = w; !r.refused && t.Plausible(since) && !t.Unsynced {
		t.tellWindows(func(o WindowObserver) { o.WindowRefused(t, r) })
	}
	r.refused = true
}

// Plausible is [interp.Thread.Sure] for code that branches on what is in a window, as most that uses one does.
// One such guess is taken to be possible, and one before the moment does no harm if none follows.
func (t Thread) Plausible(since hunch.Since) bool {
	later := t.Hunches[since.Hunches:]
	if len(later) == 0 || t.Sure(since) {
		return true
	}
	if since.Hunches > 0 && !t.Hunches[since.Hunches-1].Loop {
		later = t.Hunches[since.Hunches-1:]
	}
	return !slices.ContainsFunc(later, func(h *hunch.Hunch) bool { return h.Site != later[0].Site || h.Vague })
}

func (w *Window) lockOn(match func(Target) bool) *WindowLock {
	for _, l := range w.Locks {
		if match(l.Target) {
			return l
		}
	}
	return nil
}

func (t Thread) checkEpoch(o *Operation, w *Window, target Target) {
	if !w.fenced && !w.vague && w.lockOn(target.MayCover) == nil {
		t.refuseOn(w, WindowRefusal{Operation: o, Reason: NoEpoch, Target: target, Lock: w.lockOn(Target{All: true}.Covers)}, w.Since)
		w.vague = true // whatever else lacks that epoch is the same mistake
	}
}

// maxFollowed bounds the incomplete accesses, and the released locks, that replay keeps for a window.
const maxFollowed = 64

func (t Thread) access(o *Operation, w *Window, target Target) *Access {
	a := &Access{Operation: o, Window: w, Target: target, Length: value.Int(1), Since: t.Now()}
	a.Offset = t.Number(o.Args[o.Call.Args[calls.Dest]+1])
	a.Atomic, a.Writes = o.Call.Has(calls.Op) || o.Call.Kind == calls.Atomic, o.Call.Has(calls.Send) || o.Call.Kind == calls.Atomic
	if o.Call.Has(calls.Op) {
		op, known := t.Settle(o.Arg(calls.Op)).P.(*reduction.Op)
		a.Writes = known && op.Name != "NoOp"
	}
	if o.Call.Has(calls.Send) && a.Writes {
		a.Src = t.Slice(o.Arg(calls.Send))
		a.Length = t.Number(a.Src.Length)
		t.Access(value.Region{Span: a.Src}, interp.Use{Verb: "passed to " + o.Call.Name + " to send"})
	}
	if o.Call.Has(calls.Recv) {
		a.Dst = t.Slice(o.Arg(calls.Recv))
		a.Length = t.Number(a.Dst.Length)
		t.Access(value.Region{Span: a.Dst}, interp.Use{Verb: "passed to " + o.Call.Name + " to fill", Writes: true})
		t.Fill(a.Dst, t.MurkyValue())
	}
	t.checkBounds(a)
	if t.checkEpoch(o, w, target); o.refused || t.Halt != interp.Running {
		return a
	}
	if o.Call.Kind == calls.Atomic {
		a.Done = new(t.Moment())
	}
	t.tellWindows(func(o WindowObserver) { o.Accessing(t, a) })
	if w.fenced && w.first == nil {
		w.first = a
	}
	if a.Done == nil && len(w.Incomplete) < maxFollowed {
		w.Incomplete = append(w.Incomplete, a)
		a.watch(1)
	} else {
		a.Done = new(t.Moment()) // sooner than it is, which hides races and makes none
	}
	return a
}

func (a *Access) watch(step int) {
	for _, s := range [...]*value.Slice{a.Src, a.Dst} {
		if s != nil {
			s.Array.Obj.Watchers += step
		}
	}
}

func (t Thread) checkBounds(a *Access) {
	w, end := a.Window, value.Add(a.Offset, a.Length)
	var length value.Value
	switch {
	case w.lengths == nil:
		length = t.MurkyValue()
	case a.Target.isPlain():
		length = w.lengths[a.Target.Rank.N]
	case slices.ContainsFunc(w.lengths, func(n value.Value) bool { return !value.Same(n, w.lengths[0]) }):
		length = t.MurkyValue()
	case !t.Whole && w.lengths[0].IsZero(): // only a guess has left every rank without memory
		length = t.MurkyValue()
	default:
		length = w.lengths[0]
	}
	if value.IsSummary(end) || !value.Before(a.Offset, value.Value{}, 1) && (length.Is(value.Murky) || !value.Before(length, end, 1)) {
		return
	}
	// Where a setting is on one side only, the user may have picked a bad one.
	if end.Marks&value.Settings != length.Marks&value.Settings {
		t.Object(end, length)
		return
	}
	if t.Certain() {
		t.refuseOn(w, WindowRefusal{Operation: a.Operation, Reason: OutOfBounds, Target: a.Target, Access: a, Length: length}, t.Now())
	}
	a.refused = true
}

// complete completes the accesses that may be to a target.
func (w *Window) complete(target Target) {
	w.Incomplete = slices.DeleteFunc(w.Incomplete, func(a *Access) bool {
		if !target.MayCover(a.Target) {
			return false
		}
		a.Done = new(w.Comm.Owner.Moment())
		a.watch(-1)
		return true
	})
}

func (t Thread) lock(o *Operation, w *Window, target Target) {
	l := &WindowLock{Operation: o, Window: w, Target: target, Exclusive: o.Call.Kind == calls.Lock, Since: t.Now(), Doubtful: w.lost}
	if held := w.lockOn(target.Covers); held != nil {
		if !held.Doubtful {
			t.refuseOn(w, WindowRefusal{Operation: o, Reason: LockedTwice, Target: target, Lock: held}, held.Since)
		}
		w.forget()
		w.Locks = slices.DeleteFunc(w.Locks, func(other *WindowLock) bool { return other == held })
		l.Doubtful = true
	} else if w.first != nil {
		t.refuseOn(w, WindowRefusal{Operation: o, Reason: LockInFenceEpoch, Access: w.first}, w.first.Since)
		w.forget()
	}
	t.acquire(l)
	w.Locks, w.fenced, w.Since, w.locksInLoop = append(w.Locks, l), false, t.Now(), w.locksInLoop || o.At.InLoop
}

func (t Thread) unlock(o *Operation, w *Window, target Target) {
	l := w.lockOn(func(held Target) bool { return held.All == target.All && held.Covers(target) })
	if w.complete(target); l == nil {
		if !w.vague && w.lockOn(func(held Target) bool { return held.All == target.All && held.MayCover(target) }) == nil {
			t.refuseOn(w, WindowRefusal{Operation: o, Reason: NotLocked, Target: target, Lock: w.lockOn(Target{All: true}.Covers)}, w.Since)
		}
		w.forget()
		return
	}
	l.Released, w.Since = new(t.Moment()), t.Now()
	l.clock = t.publish()
	w.Locks = slices.DeleteFunc(w.Locks, func(other *WindowLock) bool { return other == l })
	w.released = append(w.released[max(0, len(w.released)-maxFollowed):], l)
}
