package watch

import (
	"context"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// maxListed bounds the unreceived messages, and the failed requests, in one state.
const maxListed = 64

// describe turns an engine's snapshot into a state, but for the rank's other goroutines.
func (w *Watcher) describe(s engine.Snapshot) stall.State {
	state := stall.State{Frames: s.Sent + s.Received}
	for _, parked := range s.Waits {
		wait := stall.Wait{Call: call(parked.Call), Age: parked.Age, Polled: parked.Polled, Cancellable: parked.Cancelable}
		for _, op := range parked.Ops {
			described := w.operation(op.Params)
			if op.Call == parked.Call {
				wait.Call = described.Call
			}
			wait.Ops = append(wait.Ops, described)
		}
		// A goroutine of the runtime holds up nobody but those who wait for its task.
		if !slices.ContainsFunc(wait.Ops, func(op stall.Op) bool { return op.Background }) {
			state.Waits = append(state.Waits, wait)
		}
	}
	state.Unwanted, state.Failed = w.unwanted(s.Messages), failures(s.Ops)
	state.Origins = map[stall.Comm]stall.Call{}
	for comm := range state.Comms() {
		if origin, ok := w.origin(uint64(comm)); ok {
			state.Origins[comm] = call(origin)
		}
	}
	return state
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
func (w *Watcher) unwanted(messages []engine.Unreceived) (list []stall.Message) {
	seen := map[stall.Message]bool{}
	for _, m := range messages {
		envelope := stall.Message{Comm: stall.Comm(m.Context), Source: m.Peer, Tag: m.Tag}
		if m.Class.Traits().Visible && !seen[envelope] && len(list) < maxListed {
			seen[envelope] = true
			envelope.Site = m.Site.String()
			envelope.Field, envelope.Keyed = w.Field(m.Context, m.Tag)
			list = append(list, envelope)
		}
	}
	return list
}

func call(c site.Call) stall.Call {
	if c.Site == 0 { // as for the Finalize that ends a rank of a test
		return stall.Call{Name: c.Title()}
	}
	return stall.Call{Name: c.Title(), Site: c.Place()}
}

func (w *Watcher) operation(p engine.Params) stall.Op {
	op := stall.Op{Call: call(p.Call), Comm: stall.Comm(p.Context)}
	if p.Class == engine.PointToPoint {
		op.Field, op.Keyed = w.Field(p.Context, p.Tag)
	}
	if wrapper := p.Call.Wrapper; wrapper.Field() != "" {
		op.Field = wrapper.Scope() + "." + wrapper.Field()
	} else if p.Kind == engine.Take && wrapper.Scope() != "" && p.Tag == engine.AnyTag {
		op.Field = "any field of " + wrapper.Scope()
	}
	op.Peer, op.Tag = max(p.Peer, stall.Any), max(p.Tag, stall.Any)
	task := p.Kind == engine.Task || p.Kind == engine.Await
	note, described := p.Note.(stall.Describer)
	switch {
	case task:
		op.Kind, op.What, op.Unaided = stall.Other, "it to complete", !described
	case p.Class == engine.Collective || p.Kind == engine.Flush:
		op.Kind = stall.Collective
	case p.Kind == engine.Send:
		op.Kind = stall.Send
	}
	if described {
		note.Describe(&op)
		op.Background = op.Background && !task
	}
	return op
}
