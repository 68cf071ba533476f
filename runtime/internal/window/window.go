// Package window is the body of mpi.Window: memory that other ranks read and write unaided.
//
// Each rank's part is a [region]. A rank that has mapped a target's region works on it directly:
// a put is a copy, an atomic is the processor's, and a lock is an entry in a table there. Otherwise
// it posts a [request], and the target's engine does the same work on whichever goroutine is polling.
// So the two kinds of origin can meet at one target.
//
// In strict mode every access is a request, and waits for the target to check it for races.
package window

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Window is mpi.Window. Its methods take elements as their bytes, and their number.
type Window struct {
	targets []target
	element
	engine  *engine.Engine
	comm    *comm.Comm // the window's own
	origin  site.Call
	own     *region
	ranks   map[int]int // of the window, by those of the job
	hooked  bool        // every call must be shown to the hooks
	meeting meeting     // belongs to the goroutine that fences
	freed   atomic.Bool

	// The engine's lock guards the rest, and the targets.
	epoch
	checker *checker // nil unless in strict mode
	closed  error
}

// A target is this rank's dealings with one rank's part of the window.
type target struct {
	pass   atomic.Uint32 // lets calls do without the engine's lock
	length int
	region *region // nil if it is not mapped
	direct bool    // this rank works on the region itself
	rank   int
	peer   int // the rank in the job

	lockState
	outbox
	inbox      []byte // the pieces so far of its post
	touched    bool   // it is in epoch.touched
	incomplete site.Call
}

// The values of target.pass.
const (
	noPass     = iota
	lockedPass // the target is direct, and locked
	fencedPass // it is direct, and known to have an incomplete access in a fence's epoch
)

// A card is what a rank tells the others of its part.
type card struct {
	Length, Size int
	Layout       layout.ID
	Memory       arena.Handle
	Token        uint64
}

// New is mpi.NewWindow, for elements of type t.
func New(call *comm.Call, t reflect.Type, n int) (*Window, error) {
	own, err := call.Dup("")
	if err != nil {
		return nil, err
	}
	if ctx := call.Comm().Context(); ctx != nil {
		own = own.WithContext(ctx)
	}
	hooks, _ := call.Hooks()
	w := &Window{engine: own.Env().Engine(), comm: own, origin: call.Origin(), hooked: hooks != nil}
	mine, fault := w.open(t, n)
	cards := make([]card, own.Size())
	err = call.Step(&coll.Signature{Kind: coll.Allgather, Fault: fault}, &coll.Args{Send: &mine, Recv: cards})
	if err == nil {
		err = w.meet(cards)
	}
	if err == nil {
		err = w.planMeeting(call)
	}
	if err != nil {
		if fault == nil {
			w.close(err)
			w.discard()
		}
		return nil, err
	}
	own.Env().Opened(w)
	return w, nil
}

// open makes this rank's part, and serves it: a peer may use it as soon as it has the card.
func (w *Window) open(t reflect.Type, n int) (_ card, err error) {
	if w.element, err = newElement(t); err != nil {
		return card{}, err
	}
	size, me := w.comm.Size(), w.comm.Rank()
	if w.own, err = newRegion(size, n, w.size); err != nil {
		return card{}, err
	}
	w.own.token = rand.Uint64()
	w.targets, w.ranks = make([]target, size), make(map[int]int, size)
	for rank := range w.targets {
		peer := w.comm.Members().JobRank(rank)
		w.targets[rank].rank, w.targets[rank].peer, w.ranks[peer] = rank, peer, rank
	}
	w.targets[me].length, w.targets[me].region = n, w.own
	l := w.engine.Lock()
	defer l.Unlock()
	if w.engine.Strict() {
		w.checker = newChecker(w)
		l.AddWitness(w.checker)
	}
	l.Handle(engine.Window, w.comm.ID(), w)
	return card{n, w.size, w.layout, arena.Share(w.own.block), w.own.token}, nil
}

// meet maps the parts of this host's ranks.
func (w *Window) meet(cards []card) error {
	job := w.engine.Job()
	for rank, c := range cards {
		if first := cards[0]; c.Layout != first.Layout || c.Size != first.Size {
			return fmt.Errorf("%w: %w: the window's elements are %s on rank %d, but %s on rank %d",
				errs.ErrMismatch, errs.ErrType, first.element(), w.targets[0].peer, c.element(), w.targets[rank].peer)
		}
	}
	for rank, c := range cards {
		t := &w.targets[rank]
		if t.region == nil {
			if t.length = c.Length; job.Host(t.peer) == job.Host(job.Rank()) {
				t.region = openRegion(c.Memory, len(cards), c.Token)
			}
		}
		// Who has left a host's ranks only TCP wants them to behave as on a network.
		t.direct = t.region != nil && w.checker == nil && w.engine.Transport(t.peer) != "tcp"
	}
	return nil
}

func (c card) element() string {
	if n := c.Layout.Count(c.Size); n != 1 {
		return fmt.Sprintf("[%d]%v", n, c.Layout)
	}
	return c.Layout.String()
}

func (w *Window) exists() bool { return w != nil && w.comm != nil }

func (w *Window) enter(name string) comm.Call {
	if !w.exists() {
		return (*comm.Comm)(nil).Enter(name)
	}
	return w.comm.Enter(name)
}

var errNil = fmt.Errorf("%w: the window is nil, as NewWindow returns it with an error", errs.ErrArgument)

// lock locks the engine, unless the window can't be used.
func (w *Window) lock() (*engine.Locked, error) {
	if !w.exists() {
		return nil, errNil
	}
	l := w.engine.Lock()
	if err := cmp.Or(w.comm.Env().Usable(), w.closed, w.engine.Err()); err != nil {
		l.Unlock()
		return nil, err
	}
	return l, nil
}

// target returns the target with a rank, or nil for ProcNull.
func (w *Window) target(rank int) (*target, error) {
	switch {
	case rank == comm.ProcNull:
		return nil, nil
	case uint(rank) >= uint(len(w.targets)):
		return nil, fmt.Errorf("%w: target %d is not one of the ranks 0 to %d, or ProcNull", errs.ErrArgument, rank, len(w.targets)-1)
	}
	return &w.targets[rank], nil
}

// Local is mpi.Window.Local.
func (w *Window) Local() (memory []byte, n int) {
	if !w.exists() {
		return nil, 0
	}
	return w.Shared(w.comm.Rank())
}

// Shared is mpi.Window.Shared.
func (w *Window) Shared(rank int) (memory []byte, n int) {
	if !w.exists() || uint(rank) >= uint(len(w.targets)) {
		return nil, 0
	}
	t := &w.targets[rank]
	if t.region == nil || w.freed.Load() {
		return nil, 0
	}
	if w.checker != nil && t.region != w.own {
		t.region.lent.Store(true)
	}
	return t.region.data, t.length
}

// Free is mpi.Window.Free.
func (w *Window) Free() error {
	call := w.enter("Window.Free")
	if !w.exists() || w.freed.Load() {
		return call.Exit(nil)
	}
	return call.Exit(w.free(&call))
}

func (w *Window) free(call *comm.Call) error {
	l, err := w.lock()
	if err != nil {
		return err
	}
	unfinished := w.unfinished()
	l.Unlock()
	if unfinished != "" {
		return fmt.Errorf("%w: %s", errs.ErrEpoch, unfinished)
	}
	if user, busy := l.Claims().Holder(w.own.data); busy {
		return fmt.Errorf("%w: the window's memory is a buffer of %v, which is still in flight", errs.ErrBuffer, user)
	}
	if err := call.Step(&coll.Signature{Kind: coll.Barrier}, &coll.Args{}); err != nil {
		return err
	}
	w.comm.Env().Closed(w)
	race := w.close(fmt.Errorf("%w: the window was freed at %v", errs.ErrClosed, call.Origin().Site))
	w.own.free()
	return race
}

// close stops serving the window, and returns a race that no call has yet reported.
func (w *Window) close(reason error) (race error) {
	l := w.engine.Lock()
	defer l.Unlock()
	w.closed = reason
	w.freed.Store(true)
	for i := range w.targets {
		w.targets[i].pass.Store(noPass)
		w.giveBack(l, w.targets[i].takeLoans(), false)
	}
	l.Handle(engine.Window, w.comm.ID(), nil)
	if w.checker != nil {
		l.RemoveWitness(w.checker)
	}
	return w.checker.takeRace()
}

// Abandon implements [comm.Resource].
func (w *Window) Abandon() (lost string) {
	l := w.engine.Lock()
	lost = w.unfinished()
	l.Unlock()
	if race := w.close(errs.ErrClosed); race != nil {
		lost = race.Error()
	}
	if w.discard(); lost == "" {
		return ""
	}
	return fmt.Sprintf("in the window of %v, %s", w.origin, lost)
}

// discard frees the memory without the other ranks' word, unless
// the job has failed or the call was interrupted: they may then still be at work on it.
func (w *Window) discard() {
	if w.interruption() == nil {
		w.own.free()
	}
}

// elementsOf returns the run of this rank's own elements that memory overlaps, which may be empty.
func (w *Window) elementsOf(memory []byte) (start, end int) {
	if !runs.Meet(memory, w.own.data) {
		return 0, 0
	}
	at := int(runs.Address(memory) - runs.Address(w.own.data))
	return at / w.size, (at + len(memory) + w.size - 1) / w.size
}
