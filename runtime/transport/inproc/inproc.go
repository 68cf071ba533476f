// Package inproc is the transport between ranks that live in one process.
//
// Each rank has one inbox. Senders append frames to it under a mutex, and the rank swaps
// it for an empty one and reads it at leisure.
package inproc

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/transport"
)

// Component describes the transport.
var Component = transport.Component{
	Name:     "inproc",
	Priority: 100,
	Summary:  "ranks that are goroutines of one process, as under mpitest",
	Suits:    transport.Job.InProcess,
	Open:     open,
}

func init() { transport.Register(Component) }

const (
	maxPayload = 64 << 10
	maxEager   = 16 << 10
	capacity   = 256 << 10 // an inbox that holds this much takes no more

	// A frame is the sender's rank, the payload's length, the header and the payload.
	prefixSize = 8 + transport.HeaderSize
)

type inbox struct {
	pending atomic.Bool // there are frames or losses

	mu      sync.Mutex
	frames  []byte
	lost    []int
	closed  bool
	wake    func()          // set while the owner is armed
	waiting map[*end]func() // wakes the senders that wait for room
}

// notify is called with the mutex held, after adding a frame or a loss.
func (in *inbox) notify() {
	in.pending.Store(true)
	if in.wake != nil {
		in.wake()
		in.wake = nil
	}
}

func (in *inbox) makeRoom() {
	for _, wake := range in.waiting {
		wake()
	}
	in.waiting = nil
}

// An end is one rank's transport.
type end struct {
	rank    int
	first   int // the rank of inboxes[0]
	inboxes []inbox
	wake    func()
	spare   []byte
	refused map[int]struct{}
}

func open(_ context.Context, cfg transport.Config) (transport.Transport, error) {
	inboxes := cfg.Job.Shared("inproc", func() any { return make([]inbox, cfg.Job.Size()) }).([]inbox)
	return &end{rank: cfg.Job.Rank(), inboxes: inboxes, wake: cfg.Wake, refused: map[int]struct{}{}}, nil
}

// Loopback returns a transport whose only peer is the rank itself.
func Loopback(rank int, wake func()) transport.Transport {
	return &end{rank: rank, first: rank, inboxes: make([]inbox, 1), wake: wake, refused: map[int]struct{}{}}
}

func (e *end) inbox(rank int) *inbox { return &e.inboxes[rank-e.first] }

func (*end) Connect(context.Context) error { return nil }

func (*end) Limits() transport.Limits { return transport.Limits{Payload: maxPayload, Eager: maxEager} }

func (e *end) Send(peer int, h *transport.Header, payload []byte) bool {
	in := e.inbox(peer)
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.frames) >= capacity {
		e.refused[peer] = struct{}{}
		return false
	}
	delete(e.refused, peer)
	if !in.closed {
		in.frames = binary.NativeEndian.AppendUint32(in.frames, uint32(e.rank))
		in.frames = binary.NativeEndian.AppendUint32(in.frames, uint32(len(payload)))
		in.frames = append(append(in.frames, h[:]...), payload...)
		in.notify()
	}
	return true
}

var errLost = errors.New("it ended without Finalize")

func (e *end) Poll(sink transport.Sink) bool {
	in := e.inbox(e.rank)
	if !in.pending.Load() {
		return false
	}
	in.mu.Lock()
	frames, lost := in.frames, in.lost
	in.frames, in.lost, e.spare = e.spare[:0], nil, frames
	in.pending.Store(false)
	in.makeRoom()
	in.mu.Unlock()

	for len(frames) > 0 {
		peer, end := binary.NativeEndian.Uint32(frames), prefixSize+int(binary.NativeEndian.Uint32(frames[4:]))
		sink.Frame(int(peer), (*transport.Header)(frames[8:]), frames[prefixSize:end])
		frames = frames[end:]
	}
	for _, peer := range lost {
		sink.Lost(peer, errLost)
	}
	return true
}

func (e *end) Arm() bool {
	for peer := range e.refused {
		if !e.awaitRoom(e.inbox(peer)) {
			delete(e.refused, peer)
			return false
		}
	}
	in := e.inbox(e.rank)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.wake = e.wake
	return !in.pending.Load()
}

// awaitRoom asks to be woken when in has room, or reports false if it has.
func (e *end) awaitRoom(in *inbox) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.frames) < capacity {
		return false
	}
	if in.waiting == nil {
		in.waiting = map[*end]func(){}
	}
	in.waiting[e] = e.wake
	return true
}

func (e *end) Close(graceful bool) error {
	own := e.inbox(e.rank)
	own.mu.Lock()
	own.closed, own.frames, own.wake = true, nil, nil
	own.makeRoom()
	own.mu.Unlock()
	for i := 0; !graceful && i < len(e.inboxes); i++ {
		in := &e.inboxes[i]
		in.mu.Lock()
		if !in.closed {
			in.lost = append(in.lost, e.rank)
			in.notify()
		}
		in.mu.Unlock()
	}
	return nil
}
