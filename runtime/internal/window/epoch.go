package window

import (
	"cmp"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// An epoch is what allows this rank's accesses.
type epoch struct {
	fenced    bool      // a fence has come, and no lock since
	first     site.Call // the first access since that fence
	touched   []*target // by those accesses
	locks     int       // that are held, or being taken or released
	lockedAll bool
}

// inEpoch returns the reason why t can't be accessed, if there is one.
func (w *Window) inEpoch(t *target) error {
	switch {
	case w.fenced || t.phase == locked:
		return nil
	case w.locks > 0:
		return fmt.Errorf("%w: target %d is not locked, though %s", errs.ErrEpoch, t.rank, w.unfinished())
	}
	return fmt.Errorf("%w: no epoch is open on target %d; call Fence first, or lock the target", errs.ErrEpoch, t.rank)
}

// noteAccess records an access that has been admitted.
func (w *Window) noteAccess(call *comm.Call, t *target, complete bool) {
	if !w.fenced {
		return
	}
	if w.first.Name == "" {
		w.first = call.Origin()
	}
	if !t.touched {
		t.touched, w.touched = true, append(w.touched, t)
	}
	if !complete && t.incomplete.Name == "" {
		if t.incomplete = call.Origin(); t.direct && !w.hooked {
			t.pass.Store(fencedPass)
		}
	}
}

// noteComplete records that a fence's epoch has no incomplete access to t.
func (t *target) noteComplete() {
	if t.incomplete.Name != "" {
		t.incomplete.Name = ""
		t.pass.Store(noPass)
	}
}

// unfinished describes a lock that is held or an access that is not complete, or returns "".
func (w *Window) unfinished() string {
	for i := 0; i < len(w.targets) && w.locks > 0; i++ {
		if t := &w.targets[i]; t.phase != unlocked {
			return fmt.Sprintf("the lock of %v on target %d is still held", t.lockedBy, i)
		}
	}
	for _, t := range w.touched {
		if t.incomplete.Name != "" {
			return fmt.Sprintf("%v is not complete; a Fence must follow it", t.incomplete)
		}
	}
	return ""
}

// Fence is mpi.Window.Fence.
func (w *Window) Fence() error {
	call := w.enter("Window.Fence")
	return call.Exit(w.fence(&call))
}

func (w *Window) fence(call *comm.Call) error {
	l, err := w.lock()
	if err != nil {
		return err
	}
	if w.locks > 0 {
		defer l.Unlock()
		return fmt.Errorf("%w: %s; unlock it before a Fence", errs.ErrEpoch, w.unfinished())
	}
	var f flush
	for _, t := range w.touched {
		t.touched = false
		t.noteComplete()
		f.add(t)
	}
	w.fenced, w.first.Name, w.touched = true, "", w.touched[:0]
	// A fault in a buffer must not leave the other ranks waiting.
	fault := f.finish(l, w, call)
	if err := w.barrier(call); err != nil || fault != nil || w.checker == nil {
		return cmp.Or(fault, err)
	}
	l = w.engine.Lock()
	defer l.Unlock()
	return w.checker.takeRace()
}

// Flush is mpi.Window.Flush.
func (w *Window) Flush(target int) error {
	if w != nil && uint(target) < uint(len(w.targets)) && w.targets[target].pass.Load() == lockedPass && w.engine.Err() == nil {
		orderStores()
		return nil
	}
	call := w.enter("Window.Flush")
	return call.Exit(w.flush(&call, target))
}

func (w *Window) flush(call *comm.Call, rank int) error {
	l, err := w.lock()
	if err != nil {
		return err
	}
	t, err := w.target(rank)
	if t != nil {
		err = w.inEpoch(t)
	}
	if t == nil || err != nil {
		l.Unlock()
		return err
	}
	var f flush
	t.noteComplete()
	f.add(t)
	return f.finish(l, w, call)
}

// FlushAll is mpi.Window.FlushAll.
func (w *Window) FlushAll() error {
	call := w.enter("Window.FlushAll")
	return call.Exit(w.flushAll(&call))
}

func (w *Window) flushAll(call *comm.Call) error {
	l, err := w.lock()
	if err != nil {
		return err
	}
	if !w.fenced && w.locks == 0 {
		l.Unlock()
		return fmt.Errorf("%w: no epoch is open; call Fence first, or take a lock", errs.ErrEpoch)
	}
	var f flush
	for i := range w.targets {
		w.targets[i].noteComplete()
		f.add(&w.targets[i])
	}
	return f.finish(l, w, call)
}
