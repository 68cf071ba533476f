// Package exchange runs fixed sets of transfers that are checked, paired and claimed once.
//
// Planning is collective. Each rank tells its peers what it will send them, each receiver
// finds the partners, and all ranks learn of any fault.
//
// A run then needs no matching. Everything for one peer goes as one post, packed piece by piece
// as the transport has room, and the peer unpacks each piece straight from the transport's memory.
// Transfers to the rank itself are copies.
//
// Two peers post to each other in every run, even if one has nothing to send, and neither
// completes before it has the other's post. So a peer is at most one run ahead, and a place for
// one early post from each is all the buffering and flow control that there is.
package exchange

import (
	"context"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// An Exchange is mpi.Exchange.
type Exchange struct {
	comm     *comm.Comm
	engine   *engine.Engine
	context  uint64
	origin   site.Call
	links    []*link
	byPeer   map[int]*link
	copies   []func()
	requests comm.RequestRing
	standIns standIns

	// The engine's lock guards the rest, and the links.
	claims  claim.Group
	started site.Call  // the latest run's
	run     int32      // its number
	op      *engine.Op // from its start until it is waited for
	pending int        // its posts that have yet to leave or to arrive
	refusal error      // of further runs
	freed   bool
}

// The tags of posts.
const (
	tagData     = iota
	tagCanceled // the sender has left the exchange for good
	tagDeadline // the same, because a deadline passed
)

// Start is mpi.Exchange.Start.
func (x *Exchange) Start() *comm.Request {
	call := x.enter("Exchange.Start")
	op, err := x.start(&call)
	if err != nil {
		return call.Failed(err)
	}
	x.standIns.guard()
	return call.StartedIn(&x.requests, op, x)
}

// Run is mpi.Exchange.Run.
func (x *Exchange) Run() error {
	call := x.enter("Exchange.Run")
	op, err := x.start(&call)
	if err == nil {
		x.engine.Wait(op.Call, op)
		err = call.Finish(op, x)
		op.Release()
	}
	return call.Exit(err)
}

// Free is mpi.Exchange.Free.
func (x *Exchange) Free() error {
	call := x.enter("Exchange.Free")
	if x.exists() {
		l := x.engine.Lock()
		if !x.freed {
			x.freed, x.refusal = true, fmt.Errorf("%w: the exchange was freed at %v", errs.ErrClosed, call.Origin().Site)
		}
		x.retire(l)
		l.Unlock()
	}
	return call.Exit(nil)
}

func (x *Exchange) exists() bool { return x != nil && x.comm != nil }

func (x *Exchange) enter(name string) comm.Call {
	if !x.exists() {
		return (*comm.Comm)(nil).Enter(name)
	}
	return x.comm.EnterUnwrapped(name)
}

var errNil = fmt.Errorf("%w: the exchange is nil, as NewExchange returns it with an error", errs.ErrArgument)

// start starts a run, and returns the operation that completes with it.
func (x *Exchange) start(call *comm.Call) (*engine.Op, error) {
	if !x.exists() {
		return nil, errNil
	}
	if err := x.comm.Env().Usable(); err != nil {
		return nil, err
	}
	var words []uint64
	if h, span := call.Hooks(); h != nil && h.Send != nil {
		for _, k := range x.links {
			words = append(words, h.Send(span, hooks.Message{Context: x.context, Peer: k.peer, Bytes: k.out.bytes}))
		}
	}
	op := x.engine.NewOp()
	op.Kind, op.Class, op.Context, op.Ctx, op.Call, op.Note = engine.Await, engine.Exchange, x.comm.ID(), x.comm.Context(), call.Origin(), x
	l := x.engine.Lock()
	err := x.admit(l, op)
	running := err == nil && l.Start(op)
	if running {
		x.post(l, words)
	}
	l.Unlock()
	if err != nil {
		op.Release()
		return nil, err
	}
	// The peers' data is on its way meanwhile.
	for i := 0; running && i < len(x.copies); i++ {
		x.copies[i]()
	}
	return op, nil
}

// admit makes op the current run, or returns the reason why there can be none.
func (x *Exchange) admit(l *engine.Locked, op *engine.Op) error {
	if x.refusal != nil {
		return x.refusal
	}
	if x.op != nil {
		return fmt.Errorf("%w: the exchange is still in flight from %v; Wait for that first", errs.ErrBuffer, x.started)
	}
	if err := l.Claims().TakeGroup(&x.claims); err != nil {
		return err
	}
	x.op, x.started, x.run, x.pending = op, op.Call, x.run+1, 2*len(x.links)
	return nil
}

// post sends each peer its data, with the hooks' word if there is one, and takes what came early.
func (x *Exchange) post(l *engine.Locked, words []uint64) {
	for i, k := range x.links {
		h := engine.Heading{Class: engine.Exchange, Context: x.context, Tag: tagData, Arg: x.run}
		if words != nil {
			h.Word = words[i]
		}
		k.out.rewind()
		k.sent = false
		l.PostFrom(k.peer, h, k.out.bytes, k, x.op)
	}
	l.Push()
	for _, k := range x.links {
		k.begin(l)
	}
	if len(x.links) == 0 {
		l.Finish(x.op, nil)
	}
}

// advance notes that a post of the current run has left or arrived.
func (x *Exchange) advance(l *engine.Locked) {
	if x.pending--; x.pending == 0 {
		l.Finish(x.op, nil)
	}
}

// Receive implements [engine.Handler].
func (x *Exchange) Receive(l *engine.Locked, p *engine.Piece) bool {
	k := x.byPeer[p.Peer]
	switch {
	case k == nil:
		return false
	case p.Tag == tagData:
		return k.receive(l, p)
	}
	err := context.Canceled
	if p.Tag == tagDeadline {
		err = context.DeadlineExceeded
	}
	k.left = fmt.Errorf("rank %d's exchange was interrupted: %w", p.Peer, err)
	if x.op != nil && !k.arrived {
		l.Finish(x.op, k.left)
	}
	return true
}

// Received implements [comm.Receiver].
func (x *Exchange) Received() (messages []hooks.Message) {
	for _, k := range x.links {
		messages = append(messages, hooks.Message{Context: x.context, Peer: k.peer, Bytes: k.in.bytes, Word: k.word})
	}
	return messages
}

// Finish implements [comm.Work].
func (x *Exchange) Finish(err error) error {
	x.standIns.deliver(err == nil)
	l := x.engine.Lock()
	defer l.Unlock()
	if err != nil {
		x.interrupt(l, err)
	}
	if changed := l.Claims().ReleaseGroup(&x.claims); err == nil {
		err = changed
	}
	x.op = nil
	x.retire(l)
	return err
}

// interrupt refuses further runs after one has failed, and if the job goes on tells the peers.
func (x *Exchange) interrupt(l *engine.Locked, err error) {
	h := engine.Heading{Class: engine.Exchange, Context: x.context, Tag: tagCanceled}
	if errors.Is(err, context.DeadlineExceeded) {
		h.Tag = tagDeadline
	} else if !errors.Is(err, context.Canceled) {
		return
	}
	for _, k := range x.links {
		l.Post(k.peer, h, nil)
	}
	if !x.freed {
		x.refusal = fmt.Errorf("%w: the ranks are out of step since %v ended early (%v); make a new exchange", errs.ErrMismatch, x.started, err)
	}
}

// retire stops listening once there will be no more runs.
func (x *Exchange) retire(l *engine.Locked) {
	if x.refusal != nil && x.op == nil {
		l.Handle(engine.Exchange, x.context, nil)
	}
}

// Describe implements [stall.Describer].
func (x *Exchange) Describe(op *stall.Op) {
	op.What = fmt.Sprint("start the exchange made at ", x.origin.Site)
	for _, k := range x.links {
		if !k.arrived || !k.sent {
			op.Peers = append(op.Peers, k.peer)
		}
	}
}
