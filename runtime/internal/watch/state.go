package watch

import (
	"context"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// maxListed bounds the unreceived messages, and the failed requests, in one state.
const maxListed = 64

// describe turns an engine's snapshot into a state, but for the rank's other goroutines.
func (w *Watcher) describe(s engine.Snapshot) stall.State {
	var state stall.State
	// A worker that runs a nonblocking collective holds up nobody but those who wait for a task.
	var waits []engine.Wait
	interruptible := map[uint64]bool{}
	for _, parked := range s.Waits {
		if isWorker(parked, s.Ops) {
			interruptible[parked.Ops[0].Context] = parked.Cancelable
		} else {
			waits = append(waits, parked)
		}
	}
	for _, parked := range waits {
		wait := stall.Wait{Call: call(parked.Call), Cancellable: parked.Cancelable}
		for _, op := range parked.Ops {
			described := w.operation(op.Params)
			if op.Call == parked.Call {
				wait.Call = described.Call
			}
			wait.Ops = append(wait.Ops, described)
			wait.Cancellable = wait.Cancellable || op.Kind == engine.Task && interruptible[op.Context]
		}
		state.Waits = append(state.Waits, wait)
	}
	state.Unwanted, state.Failed = unwanted(s.Messages), failures(s.Ops)
	state.Origins = map[stall.Comm]stall.Call{}
	for comm := range state.Comms() {
		if origin, ok := w.origin(uint64(comm)); ok {
			state.Origins[comm] = call(origin)
		}
	}
	return state
}

func (w *Watcher) origin(context uint64) (site.Call, bool) {
	value, _ := w.origins.Load(context)
	origin, ok := value.(site.Call)
	return origin, ok
}

// failures returns the oldest errors that a Wait has yet to return, one for each call.
func failures(ops []engine.OpState) (list []stall.Failure) {
	seen := map[site.Call]bool{}
	for _, op := range ops {
		if op.Err != nil && op.Err != context.Canceled && !seen[op.Call] && len(list) < maxListed {
			seen[op.Call] = true
			list = append(list, stall.Failure{Call: call(op.Call), Error: op.Err.Error()})
		}
	}
	return list
}

// unwanted returns the oldest of the user's messages, one for each envelope.
func unwanted(messages []engine.Unreceived) (list []stall.Message) {
	seen := map[stall.Message]bool{}
	for _, m := range messages {
		envelope := stall.Message{Comm: stall.Comm(m.Context), Source: m.Peer, Tag: m.Tag}
		if m.Class.Traits().Visible && !seen[envelope] && len(list) < maxListed {
			seen[envelope] = true
			envelope.Site = m.Site.String()
			list = append(list, envelope)
		}
	}
	return list
}

// isWorker reports whether a wait is for the messages of a pending task.
func isWorker(w engine.Wait, ops []engine.OpState) bool {
	return len(w.Ops) > 0 && w.Ops[0].Class == engine.Collective && w.Ops[0].Kind != engine.Task &&
		slices.ContainsFunc(ops, func(op engine.OpState) bool {
			return op.Kind == engine.Task && !op.Complete && op.Call == w.Call && op.Context == w.Ops[0].Context
		})
}

func call(c site.Call) stall.Call {
	if c.Site == 0 { // as for the Finalize that ends a rank of a test
		return stall.Call{Name: c.Title()}
	}
	return stall.Call{Name: c.Title(), Site: c.Site.String()}
}

func (w *Watcher) operation(p engine.Params) stall.Op {
	op := stall.Op{Call: call(p.Call), Comm: stall.Comm(p.Context)}
	if wrapper := p.Call.Wrapper; wrapper.Field() != "" {
		origin, _ := w.origin(p.Context)
		op.Field, op.Keyed = wrapper.Scope()+"."+wrapper.Field(), origin.Wrapper == wrapper
	}
	if p.Class != engine.PointToPoint || p.Kind == engine.Task {
		op.Kind = stall.Collective
		if note, ok := p.Note.(interface{ Members() []int }); ok {
			op.Members = note.Members()
		}
		if note, ok := p.Note.(fmt.Stringer); ok {
			op.Name = note.String()
		}
		return op
	}
	op.Peer, op.Tag = max(p.Peer, stall.Any), max(p.Tag, stall.Any)
	if p.Kind == engine.Send {
		op.Kind = stall.Send
	}
	return op
}
