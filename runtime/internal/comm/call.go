package comm

import (
	"context"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Call is one call of the user's program, from [Comm.Enter] to [Call.Exit].
// It belongs to the goroutine that made it, and lives on its stack.
type Call struct {
	origin site.Call
	comm   *Comm        // may be nil
	hooks  *hooks.Hooks // nil if nobody looks
	span   hooks.Span
	word   uint64 // for the message that it sends, if announced
	told   bool   // the hooks know of that message
}

// Enter begins the call that the user knows by a name. c may be nil.
func (c *Comm) Enter(name string) (call Call) {
	call.Enter(c, name)
	return call
}

// Enter is [Comm.Enter] into a zero Call, which spares the shortest calls a copy.
func (call *Call) Enter(c *Comm, name string) {
	call.origin.Name, call.comm = name, c
	if c != nil && c.adorned {
		call.adorn()
	}
}

func (call *Call) adorn() {
	c := call.comm
	if call.origin.Wrapper = c.wrapper; c.communicator != nil && c.env.hooks != nil {
		call.begin(c.env.hooks)
	}
}

// Locate finds the call's site now. For a call that is sure to need
// it, that is cheaper than from deeper in the stack.
func (call *Call) Locate() { call.origin.Locate() }

// EnterUnwrapped is Enter for a method of something that was made on c, which
// the user calls directly even if a wrapper made it. c may be nil.
func (c *Comm) EnterUnwrapped(name string) (call Call) {
	if call.origin.Name, call.comm = name, c; !c.IsNil() && c.env.hooks != nil {
		call.begin(c.env.hooks)
	}
	return call
}

func (call *Call) begin(h *hooks.Hooks) {
	if call.hooks = h; h.Enter != nil {
		call.span = h.Enter(call.Origin())
	}
}

// Comm returns the communicator that the call was made on, which may be nil.
func (call *Call) Comm() *Comm { return call.comm }

// Origin returns the call with its site. Finding that is left to
// those who need it, which a call that neither waits nor fails may not.
func (call *Call) Origin() site.Call {
	call.origin.Locate()
	return call.origin
}

// Hooks returns the rank's hooks, or nil, and the call's span.
func (call *Call) Hooks() (*hooks.Hooks, hooks.Span) { return call.hooks, call.span }

// Exit ends the call, and returns err with the rank and the call that it came from.
func (call *Call) Exit(err error) error {
	if err == nil && call.hooks == nil {
		return nil
	}
	return call.exit(err)
}

func (call *Call) exit(err error) error { return call.Leave(call.comm.Fail(call.Origin(), err)) }

// Leave is Exit for an error that is to be returned as it is.
func (call *Call) Leave(err error) error {
	if call.hooks != nil {
		call.leave(err)
	}
	return err
}

//go:noinline
func (call *Call) leave(err error) {
	if h := call.hooks; h.Exit != nil {
		h.Exit(call.span, call.origin, err)
	}
}

// Fail adds to err, unless that is nil, the rank and the call that it came from. c may be nil.
func (c *Comm) Fail(origin site.Call, err error) error {
	switch {
	case err == nil, err == context.Canceled, err == context.DeadlineExceeded:
		return err // callers compare these with ==
	case c.IsNil():
		return fmt.Errorf("%v: %w", origin, err)
	case errors.Is(err, errs.ErrPeerLost), errors.Is(err, errs.ErrAborted), errors.Is(err, errs.ErrDeadlock):
		c.env.job.Told()
	}
	return fmt.Errorf("rank %d: %v: %w", c.env.job.Rank(), origin, err)
}

// Refuse returns err as the error of a call that is given up before it begins.
// The hooks do not see it. c may be nil.
func (c *Comm) Refuse(name string, err error) error {
	call := c.unseen(name)
	return call.Exit(err)
}

// RefuseRequest is Refuse for a call that returns a request.
func (c *Comm) RefuseRequest(name string, err error) *Request {
	call := c.unseen(name)
	return call.Failed(err)
}

func (c *Comm) unseen(name string) Call {
	call := Call{origin: site.Call{Name: name}, comm: c}
	if c != nil {
		call.origin.Wrapper = c.wrapper
	}
	return call
}

// sending tells the hooks of the call's message, once, and returns the word that travels with it.
func (call *Call) sending(peer, tag, bytes int) uint64 {
	if h := call.hooks; h != nil && h.Send != nil && !call.told {
		call.word, call.told = h.Send(call.span, hooks.Message{Context: call.comm.id, Peer: peer, Tag: tag, Bytes: bytes}), true
	}
	return call.word
}

// received tells the hooks of a message, and returns its status.
func (call *Call) received(started *site.Call, context uint64, m *engine.Envelope) Status {
	if h := call.hooks; h != nil && h.Receive != nil {
		h.Receive(call.span, *started, hooks.Message{Context: context, Peer: m.Peer, Tag: m.Tag, Bytes: m.Bytes, Word: m.Word})
	}
	return statusOf(m)
}

// met tells the hooks of the word that op has got from its peer, if any.
func (call *Call) met(peer int, op *engine.Op) {
	if h := call.hooks; h != nil && h.Partner != nil && op.Got.Word != 0 {
		h.Partner(call.span, peer, op.Got.Word)
	}
}

// Accessed tells the hooks of bytes that the call moves with no message, as [hooks.Hooks] describes.
func (call *Call) Accessed(from, to, bytes int) {
	if h := call.hooks; h != nil && h.Access != nil {
		h.Access(call.span, from, to, bytes)
	}
}
