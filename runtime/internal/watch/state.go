package watch

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// maxUnwanted bounds the messages that a rank offers as near misses.
const maxUnwanted = 64

// describe turns an engine's snapshot into a state, but for the rank's other goroutines.
func describe(s engine.Snapshot) stall.State {
	var state stall.State
	// A worker that runs a nonblocking collective holds up nobody but those who wait for a task.
	var waits []engine.Wait
	interruptible := map[uint64]bool{}
	for _, w := range s.Waits {
		if isWorker(w, s.Ops) {
			interruptible[w.Ops[0].Context] = w.Cancelable
		} else {
			waits = append(waits, w)
		}
	}
	for _, w := range waits {
		wait := stall.Wait{Call: call(w.Call), Cancellable: w.Cancelable}
		for _, op := range w.Ops {
			described := operation(op.Params)
			if op.Call == w.Call {
				wait.Call = described.Call
			}
			wait.Ops = append(wait.Ops, described)
			wait.Cancellable = wait.Cancellable || op.Kind == engine.Task && interruptible[op.Context]
		}
		state.Waits = append(state.Waits, wait)
	}
	state.Unwanted = unwanted(s.Messages)
	return state
}

// unwanted returns the oldest of the user's messages, one for each envelope.
func unwanted(messages []engine.Unreceived) (list []stall.Message) {
	seen := map[stall.Message]bool{}
	for _, m := range messages {
		envelope := stall.Message{Comm: stall.Comm(m.Context), Source: m.Peer, Tag: m.Tag}
		if !m.Collective && !seen[envelope] && len(list) < maxUnwanted {
			seen[envelope] = true
			envelope.Site = m.Site.String()
			list = append(list, envelope)
		}
	}
	return list
}

// isWorker reports whether a wait is for the messages of a pending task.
func isWorker(w engine.Wait, ops []engine.OpState) bool {
	return len(w.Ops) > 0 && w.Ops[0].Collective && w.Ops[0].Kind != engine.Task &&
		slices.ContainsFunc(ops, func(op engine.OpState) bool {
			return op.Kind == engine.Task && !op.Complete && op.Call == w.Call && op.Context == w.Ops[0].Context
		})
}

func call(c engine.Call) stall.Call {
	if c.Site == 0 { // as for the Finalize that ends a rank of a test
		return stall.Call{Name: c.Title()}
	}
	return stall.Call{Name: c.Title(), Site: c.Site.String()}
}

func operation(p engine.Params) stall.Op {
	op := stall.Op{Call: call(p.Call), Comm: stall.Comm(p.Context)}
	if p.Collective || p.Kind == engine.Task {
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
