package transporttest

import (
	"bytes"
	"iter"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
)

// patience is how long a rank sleeps before a wake-up counts as missed.
const patience = time.Minute

// A network is a job whose ranks have connected a transport.
type network struct{ ranks []*rank }

type frame struct {
	header  transport.Header
	payload []byte
}

// A rank drives a transport as the engine does, but sleeps whenever it can, and is its sink.
type rank struct {
	transport.Transport
	t        *testing.T
	id, size int
	woken    chan struct{}
	closed   bool

	frames   map[int][]frame
	streamed map[uint64]bool
	lost     []int
}

func connect(t *testing.T, c transport.Component, size int) *network {
	n := new(network)
	for id, job := range launch.InProcess(size) {
		if c.Suits != nil && !c.Suits(job) {
			t.Skipf("%s does not run here", c.Name)
		}
		r := &rank{t: t, id: id, size: size, woken: make(chan struct{}, 1), frames: map[int][]frame{}, streamed: map[uint64]bool{}}
		var err error
		if r.Transport, err = c.Open(t.Context(), transport.Config{Job: job, Wake: r.wake}); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { r.close(false) })
		n.ranks = append(n.ranks, r)
	}
	n.each(func(r *rank) {
		if err := r.Connect(t.Context()); err != nil {
			t.Error(err)
		}
	})
	return n
}

// each runs f on all ranks at once, and ends the test if that fails it.
func (n *network) each(f func(*rank)) {
	var all sync.WaitGroup
	for _, r := range n.ranks {
		all.Go(func() { f(r) })
	}
	all.Wait()
	if t := n.ranks[0].t; t.Failed() {
		t.FailNow()
	}
}

// greet has every pair talk, since a transport may connect lazily.
func (n *network) greet() {
	hello := newFrame(0, 1)
	n.each(func(r *rank) {
		for peer := range r.peers() {
			r.send(peer, hello)
		}
		for peer := range r.peers() {
			r.expect(peer, []frame{hello})
		}
	})
}

func (r *rank) Frame(peer int, h *transport.Header, payload []byte) {
	r.frames[peer] = append(r.frames[peer], frame{*h, bytes.Clone(payload)})
}

func (r *rank) Streamed(id uint64)     { r.streamed[id] = true }
func (r *rank) Lost(peer int, _ error) { r.lost = append(r.lost, peer) }

func (r *rank) wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

func (r *rank) peers() iter.Seq[int] {
	return func(yield func(int) bool) {
		for d := 1; d < r.size && yield((r.id+d)%r.size); d++ {
		}
	}
}

// fail ends the rank's goroutine, which each has started.
func (r *rank) fail(format string, args ...any) {
	r.t.Errorf("rank %d: "+format, append([]any{r.id}, args...)...)
	runtime.Goexit()
}

func (r *rank) await(what string, done func() bool) {
	for !done() {
		if r.Poll(r) || !r.Arm() {
			continue
		}
		select {
		case <-r.woken:
		case <-time.After(patience):
			r.fail("was not woken for %s", what)
		}
	}
}

func (r *rank) send(peer int, f frame) {
	f.payload = bytes.Clone(f.payload)
	r.await("room to send", func() bool { return r.Send(peer, &f.header, f.payload) })
	// The transport may have kept neither.
	clear(f.header[:])
	clear(f.payload)
}

// flood sends more than a transport holds, which it must drop since the peer has gone.
func (r *rank) flood(peer int) {
	f := newFrame(0, r.Limits().Payload)
	for total := 0; total < 16<<20; total += len(f.payload) {
		r.await("room at a peer that has gone", func() bool { return r.Send(peer, &f.header, f.payload) })
		r.Poll(r)
	}
}

// expect checks peer's next frames.
func (r *rank) expect(peer int, frames []frame) {
	for i, want := range frames {
		r.await("a frame", func() bool { return len(r.frames[peer]) > 0 })
		got := r.frames[peer][0]
		r.frames[peer] = r.frames[peer][1:]
		if got.header != want.header || !bytes.Equal(got.payload, want.payload) {
			r.fail("frame %d from rank %d, of %d bytes, is not the one of %d that was sent", i, peer, len(got.payload), len(want.payload))
		}
	}
}

func (r *rank) close(graceful bool) {
	if r.closed {
		return
	}
	r.closed = true
	if err := r.Close(graceful); err != nil && graceful {
		r.t.Errorf("rank %d: Close: %v", r.id, err)
	}
}
