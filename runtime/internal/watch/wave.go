package watch

import (
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// A message is a control message. They are rare, so they travel as JSON.
type message struct {
	Kind   kind
	Pulse  Pulse         `json:",omitzero"`
	States []stall.State `json:",omitempty"`
	Error  string        `json:",omitempty"`
}

type kind int

// The first five kinds start waves.
const (
	takePulse  kind = iota + 1
	takeSurvey      // the pulse and the state
	takeProof       // the same, with a thorough census
	announce        // a deadlock, with its Error
	raise           // the announced error; this wave does not come back
	echo            // a subtree's answer to the current wave
	inspect         // asks for the following
	inspected       // one rank's state, sent straight to rank 0
	wanted          // the same, when the user has asked all ranks
)

// An inbox queues control messages without ever blocking the engine.
type inbox struct {
	ready chan struct{}
	mu    sync.Mutex
	queue [][]byte
}

func (in *inbox) put(data []byte) {
	in.mu.Lock()
	in.queue = append(in.queue, data)
	in.mu.Unlock()
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

// take empties the inbox, and drops what is not a message.
func (in *inbox) take() []message {
	in.mu.Lock()
	queue := in.queue
	in.queue = nil
	in.mu.Unlock()
	var messages []message
	for _, data := range queue {
		var m message
		if json.Unmarshal(data, &m) == nil {
			messages = append(messages, m)
		}
	}
	return messages
}

func (w *Watcher) send(dest int, m message) {
	data, err := json.Marshal(m)
	if err != nil {
		panic(err) // a message holds only numbers and strings
	}
	w.engine.SendControl(dest, engine.Watching, data)
}

// fanOut is the number of a rank's children in the tree that waves follow.
const fanOut = 8

// A wave is a question on its way through the tree. Rank 0 starts one at a time.
type wave struct {
	kind    kind
	began   time.Time
	pending int     // children yet to answer
	answer  message // so far
}

func (w *Watcher) handle(m message) {
	switch m.Kind {
	case takePulse, takeSurvey, takeProof, announce, raise:
		w.spread(m)
	case echo:
		w.wave.answer.Pulse.add(m.Pulse)
		w.wave.answer.States = append(w.wave.answer.States, m.States...)
		w.wave.pending--
		w.echoIfComplete()
	case inspect:
		w.send(0, message{Kind: inspected, States: []stall.State{w.state(false)}})
	case inspected:
		if w.inspection.states != nil { // or else it is too late
			w.collectInspection(m.States)
		}
	case wanted:
		w.collectInspection(m.States)
	}
}

// spread passes a wave to this rank's children and plays this rank's part in it.
func (w *Watcher) spread(m message) {
	w.wave = wave{kind: m.Kind, began: time.Now(), answer: message{Kind: echo}}
	first := w.job.Rank()*fanOut + 1
	for child := first; child < min(first+fanOut, w.job.Size()); child++ {
		w.send(child, m)
		w.wave.pending++
	}
	switch m.Kind {
	case takeSurvey, takeProof:
		w.wave.answer.States = []stall.State{w.state(m.Kind == takeProof)}
	case announce:
		w.doom = fmt.Errorf("%w: %s", errs.ErrDeadlock, m.Error)
		w.engine.Doom(w.doom)
		if w.job.Launcher() != launch.Goroutines {
			w.lastChance = time.After(doomGrace)
		}
	case raise:
		w.engine.Fail(w.doom)
		return
	}
	w.wave.answer.Pulse = w.pulse()
	w.echoIfComplete()
}

func (w *Watcher) echoIfComplete() {
	switch rank := w.job.Rank(); {
	case w.wave.pending != 0:
	case rank == 0:
		w.conclude(w.wave.kind, w.wave.answer)
	default:
		w.send((rank-1)/fanOut, w.wave.answer)
	}
}
