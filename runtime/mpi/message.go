package mpi

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/engine"
)

const (
	// AnySource makes a receive or a probe match every sender.
	AnySource = engine.AnySource
	// AnyTag makes a receive or a probe match every tag.
	AnyTag = engine.AnyTag
	// ProcNull is a peer that isn't there. An operation with it completes at once
	// and leaves its buffer alone.
	ProcNull = -4
	// Undefined is the color of a rank that Split leaves out, and WaitAny's answer
	// when no request is left.
	Undefined = -5
	// MaxTag is the highest tag. The lowest is 0.
	MaxTag = 1<<31 - 1
)

// A Status describes a message that was received or probed.
type Status struct {
	Source, Tag int
	// Count is the message's length in elements, with arrays counted as their elements.
	// For a string or a marshaler it is in bytes.
	Count int
}

// The statuses of a receive from ProcNull, and of a request that received nothing.
var (
	nullStatus  = Status{Source: ProcNull, Tag: AnyTag}
	emptyStatus = Status{Source: AnySource, Tag: AnyTag}
)

// Send sends buf to dest. It may block until the message is received.
func (c *Comm) Send(buf any, dest, tag int) error {
	var out engine.Parcel
	if c.outgoing(&out, buf, dest, tag) {
		if sent, _ := c.env.engine.Shortcut(c.id, false, &out, nil); sent {
			return nil
		}
	}
	return c.send(c.call("Send"), buf, dest, tag, false)
}

// Ssend is [Comm.Send], but always blocks until the message is received.
func (c *Comm) Ssend(buf any, dest, tag int) error {
	return c.send(c.call("Ssend"), buf, dest, tag, true)
}

func (c *Comm) send(call engine.Call, buf any, dest, tag int, sync bool) error {
	op, err := c.sendOp(call, buf, dest, tag)
	if op != nil {
		op.Sync = sync
		c.env.engine.Do(op)
		err = op.Err
		op.Release()
	}
	return c.fail(call, err)
}

// Recv waits for a message from source with a tag, and stores it in buf.
// A message that doesn't suit buf is dropped, and the status describes it beside the error.
func (c *Comm) Recv(buf any, source, tag int) (Status, error) {
	var in engine.Parcel
	if c.incoming(&in, buf, source, tag) {
		if _, received := c.env.engine.Shortcut(c.id, false, nil, &in); received {
			return statusOf(&in.Envelope), nil
		}
	}
	return c.recv(c.call("Recv"), buf, source, tag)
}

func (c *Comm) recv(call engine.Call, buf any, source, tag int) (Status, error) {
	op, err := c.recvOp(call, buf, source, tag)
	if op == nil {
		return unstarted(err), c.fail(call, err)
	}
	c.env.engine.Do(op)
	status, err := received(op, buf)
	op.Release()
	return status, c.fail(call, err)
}

// Sendrecv sends and receives at the same time, so that ranks which exchange
// messages can't deadlock. The two buffers must not overlap.
func (c *Comm) Sendrecv(send any, dest, sendTag int, recv any, source, recvTag int) (Status, error) {
	var out, in engine.Parcel
	if c.outgoing(&out, send, dest, sendTag) && c.incoming(&in, recv, source, recvTag) && !overlap(out.Data, in.Data) {
		switch sent, received := c.env.engine.Shortcut(c.id, false, &out, &in); {
		case received:
			return statusOf(&in.Envelope), nil
		case sent:
			return c.recv(c.call("Sendrecv"), recv, source, recvTag)
		}
	}
	return c.sendrecv(c.call("Sendrecv"), send, dest, sendTag, recv, source, recvTag)
}

func (c *Comm) sendrecv(call engine.Call, send any, dest, sendTag int, recv any, source, recvTag int) (Status, error) {
	out, sendErr := c.sendOp(call, send, dest, sendTag)
	in, recvErr := c.recvOp(call, recv, source, recvTag)
	ops := make([]*engine.Op, 0, 2)
	if in != nil {
		defer in.Release()
		ops = append(ops, in)
	}
	if out != nil {
		defer out.Release()
		ops = append(ops, out)
	}
	err := cmp.Or(sendErr, recvErr)
	if len(ops) == 2 && in.Buffer.Overlaps(&out.Buffer) {
		err = errSameBuffer
	}
	if err != nil || len(ops) == 0 {
		return unstarted(err), c.fail(call, err)
	}
	c.env.engine.Do(ops...)
	status := nullStatus
	if in != nil {
		status, err = received(in, recv)
	}
	if out != nil && err == nil {
		err = out.Err
	}
	return status, c.fail(call, err)
}

var errSameBuffer = fmt.Errorf("%w: the send and receive buffers overlap; receive into another", ErrBuffer)

// Isend starts a [Comm.Send]. Until the request completes, buf may only be read or sent again.
// An error, if any, comes from Wait or Test.
func (c *Comm) Isend(buf any, dest, tag int) *Request {
	call := c.call("Isend")
	op, err := c.sendOp(call, buf, dest, tag)
	if op == nil {
		return c.failedRequest(call, err)
	}
	return c.start(op, buf)
}

// Irecv starts a [Comm.Recv]. Until the request completes, buf may not be touched.
// An error, if any, comes from Wait or Test.
func (c *Comm) Irecv(buf any, source, tag int) *Request {
	call := c.call("Irecv")
	op, err := c.recvOp(call, buf, source, tag)
	if op == nil {
		return c.failedRequest(call, err)
	}
	if len(op.Buffer.Data) == 0 && op.Buffer.Resizable() {
		op.Target = op.Buffer.Target(buf)
	}
	return c.start(op, buf)
}

// sendOp returns a send that is ready to start, or nil if there is an error or dest is ProcNull.
func (c *Comm) sendOp(call engine.Call, buf any, dest, tag int) (*engine.Op, error) {
	op, err := c.newOp(call, engine.Send, dest, tag)
	if err != nil {
		return nil, err
	}
	return ready(op, op.Buffer.ForSend(buf))
}

// recvOp is sendOp for a receive.
func (c *Comm) recvOp(call engine.Call, buf any, source, tag int) (*engine.Op, error) {
	op, err := c.newOp(call, engine.Recv, source, tag)
	if err != nil {
		return nil, err
	}
	return ready(op, op.Buffer.ForRecv(buf))
}

func ready(op *engine.Op, err error) (*engine.Op, error) {
	if err != nil || op.Peer == ProcNull {
		op.Release()
		return nil, err
	}
	return op, nil
}

// newOp checks the arguments that all point-to-point calls have.
func (c *Comm) newOp(call engine.Call, kind engine.Kind, peer, tag int) (*engine.Op, error) {
	if err := c.usable(); err != nil {
		return nil, err
	}
	sends := kind == engine.Send
	switch {
	case uint(peer) < uint(c.size):
		peer = c.jobRank(peer)
	case peer != ProcNull && (peer != AnySource || sends):
		return nil, c.peerError(peer, sends)
	}
	if uint(tag) > MaxTag && (tag != AnyTag || sends) {
		return nil, tagError(tag)
	}
	op := engine.NewOp()
	op.Kind, op.Context, op.Peer, op.Rank, op.Tag, op.Ctx, op.Call = kind, c.id, peer, c.rank, tag, c.ctx, call
	return op, nil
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

// unstarted returns the status of an operation that failed with err or, if that is nil, had ProcNull.
func unstarted(err error) Status {
	if err != nil {
		return emptyStatus
	}
	return nullStatus
}

// received finishes a receive into buf that the engine has reported.
func received(op *engine.Op, buf any) (Status, error) {
	switch got := &op.Got; {
	case op.Err == nil:
		return statusOf(got), op.Buffer.Deliver(buf)
	case errors.Is(op.Err, ErrType), errors.Is(op.Err, ErrTruncated):
		return statusOf(got), fmt.Errorf("%w; it was sent at %v by %s", op.Err, got.Site, envelope(got.Peer, got.Tag))
	}
	return emptyStatus, op.Err
}

func statusOf(m *engine.Envelope) Status {
	return Status{Source: m.Rank, Tag: m.Tag, Count: m.Layout.Count(m.Bytes)}
}
