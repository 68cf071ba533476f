package mpi

import "github.com/mpivet/mpivet/runtime/internal/comm"

const (
	// AnySource makes a receive or a probe match every sender.
	AnySource = comm.AnySource
	// AnyTag makes a receive or a probe match every tag.
	AnyTag = comm.AnyTag
	// ProcNull is a peer that isn't there. An operation with it completes at once
	// and leaves its buffer alone.
	ProcNull = comm.ProcNull
	// Undefined is the color of a rank that Split leaves out, and WaitAny's answer
	// when no request is left.
	Undefined = comm.Undefined
	// MaxTag is the highest tag. The lowest is 0.
	MaxTag = comm.MaxTag
)

// A Status describes a message that was received or probed.
type Status struct {
	Source, Tag int
	// Count is the message's length in elements, with arrays counted as their elements.
	// For a string or a marshaler it is in bytes.
	Count int
}

// Send sends buf to dest. It may block until the message is received.
func (c *Comm) Send(buf any, dest, tag int) error {
	var call comm.Call
	call.Enter(c.internal(), "Send")
	call.Locate()
	return call.Exit(call.Send(buf, dest, tag, false))
}

// Ssend is [Comm.Send], but always blocks until the message is received.
func (c *Comm) Ssend(buf any, dest, tag int) error {
	var call comm.Call
	call.Enter(c.internal(), "Ssend")
	call.Locate()
	return call.Exit(call.Send(buf, dest, tag, true))
}

// Recv waits for a message from source with a tag, and stores it in buf.
// A message that doesn't suit buf is dropped, and the status describes it beside the error.
func (c *Comm) Recv(buf any, source, tag int) (Status, error) {
	var call comm.Call
	call.Enter(c.internal(), "Recv")
	status, err := call.Recv(buf, source, tag)
	return Status(status), call.Exit(err)
}

// Sendrecv sends and receives at the same time, so that ranks which exchange
// messages can't deadlock. The two buffers must not overlap.
func (c *Comm) Sendrecv(send any, dest, sendTag int, recv any, source, recvTag int) (Status, error) {
	var call comm.Call
	call.Enter(c.internal(), "Sendrecv")
	call.Locate()
	status, err := call.Sendrecv(send, dest, sendTag, recv, source, recvTag)
	return Status(status), call.Exit(err)
}

// Isend starts a [Comm.Send]. Until the request completes, buf may only be read or sent again.
// An error, if any, comes from Wait or Test.
func (c *Comm) Isend(buf any, dest, tag int) *Request {
	var call comm.Call
	call.Enter(c.internal(), "Isend")
	call.Locate()
	return (*Request)(call.Isend(buf, dest, tag, false))
}

// Issend starts a [Comm.Ssend], as [Comm.Isend] starts a Send.
func (c *Comm) Issend(buf any, dest, tag int) *Request {
	var call comm.Call
	call.Enter(c.internal(), "Issend")
	call.Locate()
	return (*Request)(call.Isend(buf, dest, tag, true))
}

// Irecv starts a [Comm.Recv]. Until the request completes, buf may not be touched.
// An error, if any, comes from Wait or Test.
func (c *Comm) Irecv(buf any, source, tag int) *Request {
	var call comm.Call
	call.Enter(c.internal(), "Irecv")
	call.Locate()
	return (*Request)(call.Irecv(buf, source, tag))
}
