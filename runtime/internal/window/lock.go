package window

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/internal/ranks"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// patience is how long a rank waits for a lock before it insists.
const patience = 10 * time.Millisecond

// A lockState is this rank's side of one target's lock.
type lockState struct {
	phase    phase
	lockedBy site.Call
	ticket   int32

	// While the lock is being taken:
	granted bool
	waiter  *engine.Op
	holders []int  // ranks of the job
	version uint64 // of the table, when it had those holders
}

type phase uint8

const (
	unlocked phase = iota
	changing       // the lock is being taken or released
	locked
)

// Lock is mpi.Window.Lock, or unless exclusive RLock.
func (w *Window) Lock(name string, target int, exclusive bool) error {
	call := w.enter(name)
	targets, err := w.reserve(&call, target, false)
	if len(targets) > 0 {
		err = w.acquireAll(&call, targets, exclusive)
	}
	return call.Exit(err)
}

// LockAll is mpi.Window.LockAll.
func (w *Window) LockAll() error {
	call := w.enter("Window.LockAll")
	targets, err := w.reserve(&call, 0, true)
	if err == nil {
		err = w.acquireAll(&call, targets, false)
	}
	return call.Exit(err)
}

// covered returns the targets that a call on one rank, or on all, is about.
func (w *Window) covered(rank int, all bool) ([]target, error) {
	if all {
		return w.targets, nil
	}
	if t, err := w.target(rank); t == nil {
		return nil, err
	}
	return w.targets[rank : rank+1], nil
}

// reserve checks that a call may take locks, and notes that it is doing so.
func (w *Window) reserve(call *comm.Call, rank int, all bool) ([]target, error) {
	l, err := w.lock()
	if err != nil {
		return nil, err
	}
	defer l.Unlock()
	targets, err := w.covered(rank, all)
	if targets == nil {
		return nil, err
	}
	if w.fenced && w.first.Name != "" {
		return nil, fmt.Errorf("%w: %v has followed the last Fence; end its epoch with another before taking a lock", errs.ErrEpoch, w.first)
	}
	for i := range targets {
		if t := &targets[i]; t.phase != unlocked {
			return nil, fmt.Errorf("%w: this rank has already locked target %d, with %v", errs.ErrEpoch, t.rank, t.lockedBy)
		}
	}
	for i := range targets {
		t := &targets[i]
		t.phase, t.lockedBy, t.granted, t.holders, t.version = changing, call.Origin(), false, nil, 0
		t.ticket++
	}
	w.fenced, w.lockedAll, w.locks = false, all, w.locks+len(targets)
	return targets, nil
}

// acquireAll takes reserved locks, or none. Going by rank keeps it
// from deadlocking with ranks that take exclusive locks in that order.
func (w *Window) acquireAll(call *comm.Call, targets []target, exclusive bool) (err error) {
	for i := 0; i < len(targets) && err == nil; i++ {
		err = w.acquire(call, &targets[i], exclusive)
	}
	if err != nil {
		w.release(call, w.engine.Lock(), targets)
		return err
	}
	l := w.engine.Lock()
	defer l.Unlock()
	for i := range targets {
		t := &targets[i]
		if t.phase = locked; t.direct && !w.hooked {
			t.pass.Store(lockedPass)
		}
	}
	return nil
}

func (w *Window) acquire(call *comm.Call, t *target, exclusive bool) error {
	me := claimant{w.comm.Rank(), t.ticket, exclusive}
	if t.direct {
		table := t.region.lock
		if err := table.take(w.engine); err != nil {
			return err
		}
		held := table.acquire(me)
		if table.drop(); held {
			return nil
		}
	}
	op := w.newWait(call, lockWait{t})
	defer op.Release()
	l := w.engine.Lock()
	if !t.direct {
		act := actRLock
		if exclusive {
			act = actLock
		}
		l.Post(t.peer, w.heading(act, 0, me.ticket), nil)
	}
	if t.granted {
		l.Unlock()
		return nil
	}
	l.Start(op)
	t.waiter = op
	l.Unlock()
	defer time.AfterFunc(patience, func() { w.insist(t, me.ticket) }).Stop()
	w.engine.Wait(op.Call, op)
	l = w.engine.Lock()
	defer l.Unlock()
	if t.waiter = nil; len(t.holders) > 0 && (errors.Is(op.Err, errs.ErrPeerLost) || errors.Is(op.Err, errs.ErrAborted)) {
		return fmt.Errorf("%w (the lock on target %d was held by %s)", op.Err, t.rank, ranks.Format(t.holders))
	}
	return op.Err
}

// insist notes a long wait, if that is not over.
func (w *Window) insist(t *target, ticket int32) {
	l := w.engine.Lock()
	defer l.Unlock()
	switch {
	case t.waiter == nil || t.ticket != ticket:
	case t.direct:
		w.changeLock(l, t, func(table lockTable) news { return table.insist(w.comm.Rank(), ticket) })
	default:
		l.Post(t.peer, w.heading(actInsist, 0, ticket), nil)
	}
}

// changeLock changes the lock of a mapped target, and tells those that wait for it.
func (w *Window) changeLock(l *engine.Locked, t *target, change func(lockTable) news) {
	table := t.region.lock
	if table.take(w.engine) == nil {
		n := change(table)
		table.drop()
		w.announce(l, t, n)
	}
}

// announce posts the news of t's lock.
func (w *Window) announce(l *engine.Locked, t *target, n news) {
	for _, c := range n.granted {
		l.Post(w.targets[c.rank].peer, w.heading(actGranted, uint64(t.rank), c.ticket), runs.Bytes(w.checker.lockClock(c.exclusive)))
	}
	for _, c := range n.told {
		l.Post(w.targets[c.rank].peer, w.heading(actHolders, uint64(t.rank), c.ticket), append(runs.Bytes([]uint64{n.version}), runs.Bytes(n.holders)...))
	}
}

// Unlock is mpi.Window.Unlock.
func (w *Window) Unlock(target int) error {
	call := w.enter("Window.Unlock")
	return call.Exit(w.unlock(&call, target, false))
}

// UnlockAll is mpi.Window.UnlockAll.
func (w *Window) UnlockAll() error {
	call := w.enter("Window.UnlockAll")
	return call.Exit(w.unlock(&call, 0, true))
}

func (w *Window) unlock(call *comm.Call, rank int, all bool) error {
	l, err := w.lock()
	if err != nil {
		return err
	}
	targets, err := w.covered(rank, all)
	switch {
	case targets == nil:
	case all && (!w.lockedAll || targets[0].phase != locked):
		err = fmt.Errorf("%w: no LockAll is in force", errs.ErrEpoch)
	case targets[0].phase != locked:
		err = fmt.Errorf("%w: this rank holds no lock on target %d", errs.ErrEpoch, rank)
	case !all && w.lockedAll:
		err = fmt.Errorf("%w: the lock on target %d is that of %v, which only UnlockAll ends", errs.ErrEpoch, rank, targets[0].lockedBy)
	default:
		return w.release(call, l, targets)
	}
	l.Unlock()
	return err
}

// release completes the accesses to targets, and gives up their locks or the waits for them. It unlocks the engine.
func (w *Window) release(call *comm.Call, l *engine.Locked, targets []target) error {
	f := flush{unlocks: true}
	for i := range targets {
		t := &targets[i]
		t.phase = changing
		t.pass.Store(noPass)
		f.add(t)
	}
	err := f.finish(l, w, call)
	for i := range targets {
		if t := &targets[i]; t.direct {
			err = cmp.Or(err, w.releaseDirectly(t))
		}
	}
	l = w.engine.Lock()
	defer l.Unlock()
	for i := range targets {
		targets[i].phase = unlocked
	}
	w.lockedAll, w.locks = false, w.locks-len(targets)
	return err
}

// releaseDirectly waits for the latch without the engine's lock, which learning of a holder's death needs.
func (w *Window) releaseDirectly(t *target) error {
	table := t.region.lock
	if err := table.take(w.engine); err != nil {
		return err
	}
	n := table.release(w.comm.Rank())
	if table.drop(); len(n.granted)+len(n.told) > 0 {
		l := w.engine.Lock()
		defer l.Unlock()
		w.announce(l, t, n)
	}
	return nil
}

// A lockWait describes the wait for a lock.
type lockWait struct{ *target }

// Describe implements [stall.Describer].
func (t lockWait) Describe(op *stall.Op) {
	if op.Peers, op.What = t.holders, fmt.Sprint("unlock target ", t.rank); len(t.holders) == 0 {
		op.What = fmt.Sprint("the lock on target ", t.rank)
	}
}
