package window

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func fault(at *code.Place, format string, args ...any) finding.Fault {
	return finding.Fault{Check: name, At: at, Keys: []*code.Place{at}, Message: fmt.Sprintf(format, args...)}
}

// also makes another place part of a fault.
func also(f *finding.Fault, at *code.Place, text string) {
	f.Keys = append(f.Keys, at)
	f.Note(at, text)
}

func (c *check) WindowRefused(t model.Thread, r model.WindowRefusal) {
	if r.Expected() {
		return
	}
	var f finding.Fault
	switch call := r.Call.Name; r.Reason {
	case model.NoEpoch:
		f = fault(r.At, "%s is called outside an epoch, so it fails with ErrEpoch; call Fence before it, or lock its target", call)
		if r.Lock != nil {
			f.Message = fmt.Sprintf("%s is called on %s, but the lock at %s is on %s, so it fails with ErrEpoch; lock the target that it accesses",
				call, describe(r.Target), r.Lock.At, describe(r.Lock.Target))
			also(&f, r.Lock.At, "the lock is taken here")
		}
	case model.OutOfBounds:
		f = outOfBounds(t, r)
	case model.LockedTwice:
		f = fault(r.At, "%s is called while this rank still holds the lock from %s, so it fails with ErrEpoch; unlock the target first", call, r.Lock.At)
		also(&f, r.Lock.At, "the lock is taken here")
	case model.LockInFenceEpoch:
		f = fault(r.At, "%s is called in the epoch of a Fence, after %s at %s, so it fails with ErrEpoch; end that epoch with another Fence first",
			call, r.Access.Call.Name, r.Access.At)
		also(&f, r.Access.At, r.Access.Call.Name+" is called here")
	case model.NotLocked:
		f = fault(r.At, "%s is called with no such lock held, so it fails with ErrEpoch; pair each Lock or RLock with one Unlock of its target, "+
			"and LockAll with UnlockAll", call)
		if r.Lock != nil {
			also(&f, r.Lock.At, "the lock that is held is taken here, on "+describe(r.Lock.Target))
		}
	case model.LockHeld:
		f = fault(r.Lock.At, "the lock of %s is still held at the %s at %s, which fails with ErrEpoch; unlock it first", r.Lock.Call.Name, call, r.At)
		also(&f, r.At, call+" is called here")
	case model.NotComplete:
		f = fault(r.Access.At, "%s is not complete at the Free at %s, which fails with ErrEpoch; end its epoch with a Fence first", r.Access.Call.Name, r.At)
		also(&f, r.At, "Free is called here")
	case model.WindowFreed:
		f = usedAfterFree(r.At, r.Window, call+" is called", "it fails with ErrClosed")
	}
	t.Report(f)
}

func usedAfterFree(at *code.Place, w *model.Window, what, harm string) finding.Fault {
	f := fault(at, "%s after the window's Free at %s, so %s; free the window after its last use", what, w.Freed.At, harm)
	also(&f, w.Freed.At, "Free is called here")
	return f
}

func outOfBounds(t model.Thread, r model.WindowRefusal) finding.Fault {
	a, reach := r.Access, "past the end of its target's part of the window"
	switch end := value.Add(a.Offset, a.Length); {
	case value.Before(a.Offset, value.Value{}, 1):
		reach = fmt.Sprint("the offset ", a.Offset.N)
	case end.Kind == value.KindInt:
		reach = fmt.Sprintf("element %d of %s, whose part of the window has a length of %d", end.N-1, describe(r.Target), r.Length.N)
	}
	f := fault(r.At, "%s reaches %s, so it fails with ErrArgument; keep the offset and the length within that part", r.Call.Name, reach)
	if f.AnySize = a.Offset.Is(value.FromRank) || a.Length.Is(value.FromRank) || r.Length.Is(value.FromRank); f.AnySize {
		f.Message = fmt.Sprintf("with %d ranks, %s", t.Size, f.Message)
	}
	return f
}

func describe(target model.Target) string {
	switch {
	case target.All:
		return "all targets"
	case target.Rank.Kind == value.KindInt:
		return fmt.Sprint("target ", target.Rank.N)
	}
	return "another target"
}

// LockedOut reports a lock whose holder waits for a rank that waits for the lock.
func (c *check) LockedOut(t model.Thread, wanted, holder *model.WindowLock) {
	rank := holder.Comm.Owner
	q := rank.BlockedOn()
	if _, sure := t.Clock(); !sure || !t.Paired() || q == nil || q.At.Deferred() || !holder.Window.Joint || !rank.Proc.Alone() {
		return
	}
	f := fault(holder.At, "rank %d still holds this lock while it waits in %s at %s, and rank %d waits for the lock at %s, so they hang; unlock it first",
		rank.Proc.ID, q.Call.Name, q.At, t.ID, wanted.At)
	f.Note(q.At, "its holder waits here")
	also(&f, wanted.At, "another rank waits for it here")
	t.Report(f)
}

// Leaving reports what a rank has left open in windows that nobody can use any more.
func (c *check) Leaving(t model.Thread, held map[memory.Resource]bool) {
	t.CatchUp()
	for _, w := range t.Windows {
		if w.Given || held[w] || t.Handled || t.Unsynced {
			continue
		}
		for _, l := range w.Locks {
			if !l.Doubtful && t.Plausible(l.Since) {
				t.HoldUnlessAborted(fault(l.At, "the lock of %s is never released, so its accesses may not complete and other ranks may wait for ever; "+
					"unlock it on every path", l.Call.Name))
			}
		}
		if len(w.Locks) == 0 && len(w.Incomplete) > 0 && t.Plausible(w.Incomplete[0].Since) {
			a := w.Incomplete[0]
			t.HoldUnlessAborted(fault(a.At, "%s is never completed, so it may not take effect; end its epoch with a Fence", a.Call.Name))
		}
	}
}
