package engine

import (
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Snapshot is the engine's state at one moment.
type Snapshot struct {
	// Sent and Received count frames and streams, but not control messages. Nothing is in
	// transit in the job if their sums over all ranks are equal and no rank is Busy.
	Sent, Received uint64
	// Busy says that the rank has something left to send, or a goroutine that is polling.
	Busy bool
	// Waits has an entry for each parked goroutine, and for each call that is polled in a loop.
	Waits []Wait
	// Ops are the operations that were started and not yet reported, oldest first.
	Ops []OpState
	// Messages have arrived or been announced and are not yet received, oldest first.
	Messages []Unreceived
}

// A Wait is a goroutine that is parked in a call.
type Wait struct {
	Call   site.Call
	Age    time.Duration
	Polled bool // the goroutine is not parked, but makes the call again and again
	// Cancelable says that a context can end the wait.
	Cancelable bool
	// Ops are the incomplete operations that it waits for.
	Ops []OpState
}

// An OpState describes an operation.
type OpState struct {
	Params
	Complete bool
	Err      error // of a complete one
}

// An Unreceived is a message that no receive has taken.
type Unreceived struct {
	Envelope
	Context uint64
	Class   Class
}

// Snapshot returns the engine's state. It takes time in proportion to what is pending.
func (e *Engine) Snapshot() Snapshot {
	e.lock()
	defer e.unlock()
	return e.snapshot(e.unreceived())
}

// Inspect shows look a snapshot while no operation can complete, so that their notes stay valid.
// It lists only the foremost messages, so that looking at a flood does not double it.
// look must not call the engine.
func (e *Engine) Inspect(look func(Snapshot)) {
	e.lock()
	defer e.unlock()
	look(e.snapshot(e.foremost()))
}

// ParkFunction is the name in goroutine dumps of the function in which a [Wait] sleeps.
var ParkFunction = runtime.FuncForPC(reflect.ValueOf((*Engine).park).Pointer()).Name()

func (e *Engine) snapshot(messages []*Message) Snapshot {
	s := e.counts()
	for _, w := range e.parked {
		wait := Wait{Call: w.call, Age: now() - w.since}
		for _, op := range w.ops {
			if op.state != done {
				wait.Ops = append(wait.Ops, OpState{Params: op.Params})
				wait.Cancelable = wait.Cancelable || op.Ctx != nil && op.Ctx.Done() != nil
			}
		}
		s.Waits = append(s.Waits, wait)
	}
	s.Waits = append(s.Waits, e.polling()...)
	for op := e.live; op != nil; op = op.older {
		state := OpState{Params: op.Params}
		if op.state == done {
			state.Complete, state.Err = true, op.Err
		}
		s.Ops = append(s.Ops, state)
	}
	slices.Reverse(s.Ops)
	for _, m := range messages {
		u := Unreceived{Context: m.key.channel.context(), Class: m.key.channel.class()}
		m.describe(&u.Envelope)
		s.Messages = append(s.Messages, u)
	}
	return s
}

// Counts returns a snapshot with only Sent, Received and Busy, and the number of parked goroutines.
func (e *Engine) Counts() (s Snapshot, parked int) {
	e.lock()
	defer e.unlock()
	return e.counts(), len(e.parked)
}

func (e *Engine) counts() Snapshot {
	return Snapshot{Sent: e.sent, Received: e.received, Busy: len(e.backlog) > 0 || len(e.deferred) > 0 || e.streams > 0 || e.spinners > 0}
}
