package trace

import (
	"bytes"
	"encoding/json"
	"sync"
	"time"

	"github.com/mpivet/mpivet/internal/profile"
	"github.com/mpivet/mpivet/runtime/internal/engine"
)

// A message is a control message between recorders: a line of JSON, and then any payload.
type message struct {
	Kind    kind
	From    int
	Asked   int64            `json:",omitempty"` // when the ping left, on its sender's own clock
	Time    int64            `json:",omitempty"` // rank 0's
	More    bool             `json:",omitempty"` // the trace goes on
	Batch   *batch           `json:",omitempty"`
	Profile *profile.Profile `json:",omitempty"`
}

type kind int

const (
	ping    kind = iota + 1 // asks rank 0 for the time
	pong                    // its answer
	aligned                 // the sender's clock is set
	events                  // for rank 0 to append to the trace
	written                 // its answer
	records                 // a batch
	sums                    // a rank's part of the profile
)

// mail is the state of a recorder's exchange of messages.
type mail struct {
	queueMu sync.Mutex
	queue   [][]byte
	inbox   chan struct{} // says that the queue has grown

	pongs chan struct{}
	acks  chan bool     // the More of each written
	news  chan struct{} // says that the tally has changed
}

func signal[T any](c chan<- T, value T) {
	select {
	case c <- value:
	default:
	}
}

// put queues a message without ever blocking the engine.
func (m *mail) put(data []byte) {
	m.queueMu.Lock()
	m.queue = append(m.queue, data)
	m.queueMu.Unlock()
	signal(m.inbox, struct{}{})
}

func (r *Recorder) post(rank int, m message, payload []byte) {
	m.From = r.rank
	data, _ := json.Marshal(m) // it holds only numbers and strings
	if data = append(append(data, '\n'), payload...); rank != r.rank {
		r.engine.SendControl(rank, engine.Tracing, data)
	} else {
		r.handle(data)
	}
}

// serve handles messages until the recorder is closed, and keeps a clock on another host aligned.
func (r *Recorder) serve() {
	var checks <-chan time.Time
	if r.remote(r.rank) {
		checks = time.Tick(max(time.Second, time.Duration(r.job.Size())*2*time.Millisecond))
	}
	for {
		select {
		case <-r.stopped:
			return
		case <-checks:
			r.ping()
		case <-r.inbox:
			r.queueMu.Lock()
			queue := r.queue
			r.queue = nil
			r.queueMu.Unlock()
			for _, data := range queue {
				r.handle(data)
			}
		}
	}
}

func (r *Recorder) handle(data []byte) {
	var m message
	line, payload, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(line, &m) != nil {
		return
	}
	switch m.Kind {
	case ping:
		r.post(m.From, message{Kind: pong, Asked: m.Asked, Time: r.clock.now()}, nil)
	case pong:
		r.clock.compare(m.Asked, m.Time, r.clock.own())
		signal(r.pongs, struct{}{})
	case events:
		r.post(m.From, message{Kind: written, More: r.file.append(payload)}, nil)
	case written:
		signal(r.acks, m.More)
	default:
		r.tallyMu.Lock()
		defer r.tallyMu.Unlock()
		switch m.Kind {
		case aligned:
			r.aligned++
		case records:
			m.Batch.rank, m.Batch.records = m.From, payload
			r.addBatch(m.Batch)
		case sums:
			r.waits.Add(m.Profile)
			r.reported++
		}
		signal(r.news, struct{}{})
	}
}

// lastWords is how long a rank of a failed job waits for rank 0 to take its events.
const lastWords = 200 * time.Millisecond

// relay has rank 0 append events to the trace, and reports whether that goes on.
func (r *Recorder) relay(data []byte) bool {
	r.post(0, message{Kind: events}, data)
	select {
	case more := <-r.acks:
		return more
	case <-r.engine.Failed():
	}
	select {
	case more := <-r.acks:
		return more
	case <-time.After(lastWords):
		return false
	}
}
