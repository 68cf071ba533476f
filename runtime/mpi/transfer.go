package mpi

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A transfer is a send or a receive whose arguments have been checked.
type transfer struct {
	engine.Parcel
	buffer buffer.Buffer
	sync   bool
}

func (c *Comm) outgoing(t *transfer, at site.Site, buf any, dest, tag int) error {
	if err := c.address(t, dest, tag, true); err != nil {
		return err
	}
	err := t.buffer.ForSend(buf)
	t.Rank, t.Site, t.Layout, t.Data = c.rank, at, t.buffer.Layout, t.buffer.Data
	return err
}

func (c *Comm) incoming(t *transfer, buf any, source, tag int) error {
	if err := c.address(t, source, tag, false); err != nil {
		return err
	}
	err := t.buffer.ForRecv(buf)
	t.Layout, t.Data = t.buffer.Layout, t.buffer.Data
	return err
}

// address checks the arguments that all point-to-point calls have.
func (c *Comm) address(t *transfer, peer, tag int, sends bool) error {
	if err := c.usable(); err != nil {
		return err
	}
	switch {
	case uint(peer) < uint(c.size):
		peer = c.jobRank(peer)
	case peer != ProcNull && (peer != AnySource || sends):
		return c.peerError(peer, sends)
	}
	if uint(tag) > MaxTag && (tag != AnyTag || sends) {
		return tagError(tag)
	}
	t.Peer, t.Tag = peer, tag
	return nil
}

func (c *Comm) peerError(peer int, sends bool) error {
	role := "source"
	if sends {
		role = "destination"
	}
	if peer == AnySource {
		return fmt.Errorf("%w: AnySource is only for receiving; a send needs one destination", ErrArgument)
	}
	return fmt.Errorf("%w: %s %d is not one of the ranks 0 to %d, or ProcNull", ErrArgument, role, peer, c.size-1)
}

func tagError(tag int) error {
	if tag == AnyTag {
		return fmt.Errorf("%w: AnyTag is only for receiving; a send needs a tag from 0 to MaxTag", ErrArgument)
	}
	return fmt.Errorf("%w: tag %d is not from 0 to MaxTag", ErrArgument, tag)
}

// parcel returns what the engine is to move for t, which is nothing if t is nil or has no peer.
func (t *transfer) parcel() *engine.Parcel {
	if t == nil || t.Peer == ProcNull {
		return nil
	}
	return &t.Parcel
}

// exchange sends out while it receives into in, and leaves the message's envelope in in.
// Either may be nil.
func (c *Comm) exchange(call *engine.Call, out, in *transfer) error {
	send, recv := out.parcel(), in.parcel()
	if (send == nil || !out.sync) && (c.ctx == nil || c.ctx.Err() == nil) {
		switch sent, received := c.env.engine.Shortcut(c.id, false, send, recv); {
		case received && recv != nil:
			return in.buffer.Fit(in.Layout, in.Bytes)
		case received:
			return nil
		case sent:
			send = nil
		}
	}
	switch {
	case recv != nil && send != nil:
		recvOp, sendOp := c.newOp(call, engine.Recv, in), c.newOp(call, engine.Send, out)
		c.env.engine.Do(recvOp, sendOp)
		return cmp.Or(in.end(recvOp), out.end(sendOp))
	case recv != nil:
		op := c.newOp(call, engine.Recv, in)
		c.env.engine.Do(op)
		return in.end(op)
	case send != nil:
		op := c.newOp(call, engine.Send, out)
		c.env.engine.Do(op)
		return out.end(op)
	}
	return nil
}

// newOp returns an operation that takes over t's buffer.
func (c *Comm) newOp(call *engine.Call, kind engine.Kind, t *transfer) *engine.Op {
	op := engine.NewOp()
	op.Kind, op.Sync, op.Context, op.Ctx, op.Call = kind, t.sync, c.id, c.ctx, *call
	op.Peer, op.Rank, op.Tag, op.Buffer = t.Peer, c.rank, t.Tag, t.buffer
	return op
}

// end takes t's buffer back from a complete operation, and returns its error.
func (t *transfer) end(op *engine.Op) error {
	err := op.Err
	t.Envelope, t.buffer, op.Buffer = op.Got, op.Buffer, buffer.Buffer{}
	op.Release()
	return err
}

// unstarted returns the status of an operation that failed with err or, if that is nil, had ProcNull.
func unstarted(err error) Status {
	if err != nil {
		return emptyStatus
	}
	return nullStatus
}

// received finishes a receive into buf, for which b stands, that has ended with err.
func received(got *engine.Envelope, b *buffer.Buffer, buf any, err error) (Status, error) {
	switch {
	case err == nil && got.Peer == ProcNull:
		return nullStatus, nil
	case err == nil:
		return statusOf(got), b.Deliver(buf)
	case errors.Is(err, ErrType), errors.Is(err, ErrTruncated):
		return statusOf(got), fmt.Errorf("%w; it was sent at %v by %s", err, got.Site, envelope(got.Peer, got.Tag))
	}
	return emptyStatus, err
}

func statusOf(m *engine.Envelope) Status {
	return Status{Source: m.Rank, Tag: m.Tag, Count: m.Layout.Count(m.Bytes)}
}
