package coll

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// The tags of messages.
const (
	tagData       int = iota
	tagDisagree       // in a handshake: some of the ranks heard from so far differ
	tagAhead          // one more broadcast of a streak; its hash is the root's site
	tagStreakEnds     // the root's call is another, and a handshake follows
	tagCanceled       // the sender has left for good
	tagDeadline       // the same, because a deadline passed
)

// A header is what a message says besides its data.
type header struct {
	tag    int
	hash   uint64 // of the signature
	length int
}

// A link carries a group's messages, apart from all others and in order.
type link struct {
	engine  *engine.Engine
	context uint64
	members Members
}

// Members are the ranks in the job of a communicator's ranks, or nil if the two are the same.
type Members []int

// JobRank returns the job's number for a rank.
func (m Members) JobRank(rank int) int {
	if m == nil {
		return rank
	}
	return m[rank]
}

// params returns what all the operations of a call have in common.
func (g *Group) params(kind engine.Kind, c *Call) engine.Params {
	return engine.Params{Kind: kind, Class: engine.Collective, Context: g.context, Ctx: c.ctx, Call: c.origin(), Note: c}
}

// exchange sends out to dest while it receives source's next message into in,
// and returns that message's length and header. Either peer may be none.
func (g *Group) exchange(out []byte, dest int, h header, in []byte, source int) (int, header) {
	if g.failure != nil {
		return 0, header{}
	}
	var send, recv *engine.Parcel
	if dest != none {
		send = &g.parcels[0]
		send.Peer, send.Data = g.members.JobRank(dest), out
		send.Tag, send.Word, send.Shape = h.tag, h.hash, uint64(h.length)
	}
	if source != none {
		recv = &g.parcels[1]
		recv.Peer, recv.Data = g.members.JobRank(source), in
	}
	var err error
	if sent, received := g.engine.Shortcut(engine.Collective, g.context, send, recv); !sent {
		err = g.await(send, recv)
	} else if !received {
		err = g.await(nil, recv)
	}
	g.parcels[0].Data, g.parcels[1].Data = nil, nil
	if err != nil {
		g.fail(err)
	} else if source != none {
		g.heed(recv)
	}
	if g.failure != nil || source == none {
		return 0, header{}
	}
	return recv.Bytes, headerOf(recv)
}

// headerOf returns the header of a message.
func headerOf(got *engine.Parcel) header { return header{got.Tag, got.Word, int(got.Shape)} }

// heed fails the group if a message says that its sender has left.
func (g *Group) heed(got *engine.Parcel) {
	if got.Tag >= tagCanceled {
		g.interrupted(got.Tag)
	}
}

func (g *Group) interrupted(tag int) {
	cause := context.Canceled
	if tag == tagDeadline {
		cause = context.DeadlineExceeded
	}
	g.fail(fmt.Errorf("another rank's collective was interrupted: %w", cause))
}

// await moves parcels, either of which may be nil, however long that takes.
func (g *Group) await(out, in *engine.Parcel) error {
	if err := g.current.claim(); err != nil {
		g.current.misfit = err
	}
	send, recv := &g.ops[0], &g.ops[1]
	ops := make([]*engine.Op, 0, 2)
	if out != nil {
		send.Params, ops = g.params(engine.Send, g.current), append(ops, send)
		send.Peer, send.Tag, send.Word = out.Peer, out.Tag, out.Word
		send.Buffer.Data, send.Shape = out.Data, out.Shape
	}
	if in != nil {
		recv.Params, ops = g.params(engine.Recv, g.current), append(ops, recv)
		recv.Peer, recv.Buffer.Data = in.Peer, in.Data
	}
	if waiter := &g.current.waiter; waiter.Name != "" {
		g.engine.DoIn(waiter, ops...)
	} else {
		g.engine.Do(ops...)
	}
	send.Buffer.Data, recv.Buffer.Data = nil, nil
	if in != nil {
		in.Envelope = recv.Got
	}
	return cmp.Or(send.Err, recv.Err)
}

// fail ends the current call and all later ones.
func (g *Group) fail(err error) {
	g.failure = err
	tag := tagCanceled
	if errors.Is(err, context.DeadlineExceeded) {
		tag = tagDeadline
	} else if !errors.Is(err, context.Canceled) {
		g.refuse(err) // the job is over, and every rank hears of it
		return
	}
	g.refuse(outOfStep(g.current.origin(), err))
	g.engine.Discard(engine.Collective, g.context)
	for d := 1; d < g.all.size; d++ {
		g.engine.Start(&engine.Op{Params: engine.Params{Kind: engine.Send, Class: engine.Collective, Detached: true,
			Context: g.context, Peer: g.members.JobRank(g.all.after(d)), Tag: tag}})
	}
}

// outOfStep returns the error for the calls that follow an interrupted one. It
// does not wrap the cause, which would invite retries that cannot work.
func outOfStep(interrupted site.Call, cause error) error {
	return fmt.Errorf("%w: the ranks are out of step since %v ended early (%v); "+
		"run collectives that may be interrupted on a Dup", errs.ErrMismatch, interrupted, cause)
}
