package mpi

import (
	"cmp"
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
	call := c.call("Send")
	var out transfer
	err := c.outgoing(&out, call.Site, buf, dest, tag)
	if err == nil {
		err = c.exchange(&call, &out, nil)
	}
	out.buffer.Release()
	return c.fail(call, err)
}

// Ssend is [Comm.Send], but always blocks until the message is received.
func (c *Comm) Ssend(buf any, dest, tag int) error {
	call := c.call("Ssend")
	out := transfer{sync: true}
	err := c.outgoing(&out, call.Site, buf, dest, tag)
	if err == nil {
		err = c.exchange(&call, &out, nil)
	}
	out.buffer.Release()
	return c.fail(call, err)
}

// Recv waits for a message from source with a tag, and stores it in buf.
// A message that doesn't suit buf is dropped, and the status describes it beside the error.
func (c *Comm) Recv(buf any, source, tag int) (Status, error) {
	call := c.call("Recv")
	var in transfer
	err := c.incoming(&in, buf, source, tag)
	if err == nil {
		err = c.exchange(&call, nil, &in)
	}
	status, err := received(&in.Envelope, &in.buffer, buf, err)
	in.buffer.Release()
	return status, c.fail(call, err)
}

// Sendrecv sends and receives at the same time, so that ranks which exchange
// messages can't deadlock. The two buffers must not overlap.
func (c *Comm) Sendrecv(send any, dest, sendTag int, recv any, source, recvTag int) (Status, error) {
	call := c.call("Sendrecv")
	var out, in transfer
	err := cmp.Or(c.outgoing(&out, call.Site, send, dest, sendTag), c.incoming(&in, recv, source, recvTag))
	switch {
	case err != nil:
	case dest != ProcNull && source != ProcNull && in.buffer.Overlaps(&out.buffer):
		err = errSameBuffer
	default:
		err = c.exchange(&call, &out, &in)
	}
	status, err := received(&in.Envelope, &in.buffer, recv, err)
	out.buffer.Release()
	in.buffer.Release()
	return status, c.fail(call, err)
}

var errSameBuffer = fmt.Errorf("%w: the send and receive buffers overlap; receive into another", ErrBuffer)

// Isend starts a [Comm.Send]. Until the request completes, buf may only be read or sent again.
// An error, if any, comes from Wait or Test.
func (c *Comm) Isend(buf any, dest, tag int) *Request {
	call := c.call("Isend")
	var out transfer
	if err := c.outgoing(&out, call.Site, buf, dest, tag); err != nil || dest == ProcNull {
		return c.failedRequest(call, err)
	}
	return c.start(c.newOp(&call, engine.Send, &out), buf)
}

// Irecv starts a [Comm.Recv]. Until the request completes, buf may not be touched.
// An error, if any, comes from Wait or Test.
func (c *Comm) Irecv(buf any, source, tag int) *Request {
	call := c.call("Irecv")
	var in transfer
	if err := c.incoming(&in, buf, source, tag); err != nil || source == ProcNull {
		return c.failedRequest(call, err)
	}
	return c.start(c.newOp(&call, engine.Recv, &in), buf)
}
