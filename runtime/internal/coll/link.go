package coll

import (
	"context"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
)

// The tags of messages.
const (
	tagData     int = iota
	tagDisagree     // in a handshake: some of the ranks heard from so far differ
	tagCanceled     // the sender has left for good
	tagDeadline     // the same, because a deadline passed
)

// A header is what a message says besides its data. It fits the engine's
// envelope, whose layout collectives have no other use for.
type header struct {
	tag    int
	hash   uint64 // of the signature
	length int
}

// A link carries a group's messages, apart from all others and in order.
type link struct {
	engine  *engine.Engine
	context uint64
	members []int
}

func (l *link) jobRank(rank int) int {
	if l.members == nil {
		return rank
	}
	return l.members[rank]
}

// params returns what all the operations of a call have in common.
func (g *Group) params(kind engine.Kind, c *Call) engine.Params {
	return engine.Params{Kind: kind, Collective: true, Context: g.context, Ctx: c.ctx, Call: c.Origin, Note: c}
}

// exchange sends out to dest while it receives source's next message into in,
// and returns that message's length and header. Either peer may be none.
func (g *Group) exchange(out []byte, dest int, h header, in []byte, source int) (int, header) {
	if g.failure != nil {
		return 0, header{}
	}
	send, recv := &g.ops[0], &g.ops[1]
	both := [2]*engine.Op{send, recv}
	ops := both[:]
	if dest == none {
		ops = ops[1:]
	} else {
		send.Peer, send.Buffer.Data = g.jobRank(dest), out
		send.Tag, send.Word, send.Buffer.Layout = h.tag, h.hash, layout.ID(h.length)
	}
	if source == none {
		ops = ops[:1]
	} else {
		recv.Peer, recv.Buffer.Data = g.jobRank(source), in
	}
	g.engine.Do(ops...)
	send.Buffer.Data, recv.Buffer.Data = nil, nil
	switch got := &recv.Got; {
	case send.Err != nil:
		g.fail(send.Err)
	case recv.Err != nil:
		g.fail(recv.Err)
	case source == none:
	case got.Tag == tagCanceled:
		g.fail(fmt.Errorf("another rank's collective was interrupted: %w", context.Canceled))
	case got.Tag == tagDeadline:
		g.fail(fmt.Errorf("another rank's collective was interrupted: %w", context.DeadlineExceeded))
	default:
		return got.Bytes, header{got.Tag, got.Word, int(got.Layout)}
	}
	return 0, header{}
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
	g.refuse(outOfStep(g.ops[0].Call, err))
	g.engine.Discard(g.context)
	for d := 1; d < g.all.size; d++ {
		g.engine.Start(&engine.Op{Params: engine.Params{Kind: engine.Send, Collective: true, Detached: true,
			Context: g.context, Peer: g.jobRank(g.all.after(d)), Tag: tag}})
	}
}

// outOfStep returns the error for the calls that follow an interrupted one. It
// does not wrap the cause, which would invite retries that cannot work.
func outOfStep(interrupted engine.Call, cause error) error {
	return fmt.Errorf("%w: the ranks are out of step since %v ended early (%v); "+
		"run collectives that may be interrupted on a Dup", errs.ErrMismatch, interrupted, cause)
}
