package comm

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// Package mpi documents these.
const (
	AnySource = engine.AnySource
	AnyTag    = engine.AnyTag
	ProcNull  = -4
	Undefined = -5
	MaxTag    = 1<<31 - 1
)

// A Status is mpi.Status.
type Status struct{ Source, Tag, Count int }

// The statuses of a receive from ProcNull, and of a request that received nothing.
var (
	nullStatus  = Status{Source: ProcNull, Tag: AnyTag}
	emptyStatus = Status{Source: AnySource, Tag: AnyTag}
)

// Send is mpi.Comm.Send, or if sync Ssend.
func (call *Call) Send(buf any, dest, tag int, sync bool) error {
	var out engine.Parcel
	if !sync && call.outgoing(&out, buf, dest, tag) {
		if sent, _ := call.comm.shortcut(&out, nil); sent {
			return nil
		}
	}
	op, err := call.messageOp(engine.Send, buf, dest, tag)
	if op != nil {
		op.Sync = sync
		call.comm.env.engine.Do(op)
		call.met(op.Peer, op)
		err = op.Err
		op.Release()
	}
	return err
}

// Recv is mpi.Comm.Recv.
func (call *Call) Recv(buf any, source, tag int) (Status, error) {
	var in engine.Parcel
	if call.incoming(&in, buf, source, tag) {
		if _, received := call.comm.shortcut(nil, &in); received {
			return call.received(&call.origin, call.comm.id, &in.Envelope), nil
		}
	}
	return call.recv(buf, source, tag)
}

func (call *Call) recv(buf any, source, tag int) (Status, error) {
	op, err := call.messageOp(engine.Recv, buf, source, tag)
	if op == nil {
		return unstarted(err), err
	}
	call.comm.env.engine.Do(op)
	status, err := call.finishRecv(op, buf)
	op.Release()
	return status, err
}

// Sendrecv is mpi.Comm.Sendrecv.
func (call *Call) Sendrecv(send any, dest, sendTag int, recv any, source, recvTag int) (Status, error) {
	var out, in engine.Parcel
	if call.outgoing(&out, send, dest, sendTag) && call.incoming(&in, recv, source, recvTag) && !runs.Meet(out.Data, in.Data) {
		switch sent, received := call.comm.shortcut(&out, &in); {
		case received:
			return call.received(&call.origin, call.comm.id, &in.Envelope), nil
		case sent:
			return call.recv(recv, source, recvTag)
		}
	}
	return call.sendrecv(send, dest, sendTag, recv, source, recvTag)
}

func (call *Call) sendrecv(send any, dest, sendTag int, recv any, source, recvTag int) (Status, error) {
	out, sendErr := call.messageOp(engine.Send, send, dest, sendTag)
	in, recvErr := call.messageOp(engine.Recv, recv, source, recvTag)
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
		return unstarted(err), err
	}
	call.comm.env.engine.Do(ops...)
	status := nullStatus
	if in != nil {
		status, err = call.finishRecv(in, recv)
	}
	if out != nil && err == nil {
		call.met(out.Peer, out)
		err = out.Err
	}
	return status, err
}

var errSameBuffer = fmt.Errorf("%w: the send and receive buffers overlap; receive into another", errs.ErrBuffer)

// Isend is mpi.Comm.Isend, or if sync Issend. It ends the call.
func (call *Call) Isend(buf any, dest, tag int, sync bool) *Request {
	return call.post(engine.Send, buf, dest, tag, sync)
}

// Irecv is mpi.Comm.Irecv. It ends the call.
func (call *Call) Irecv(buf any, source, tag int) *Request {
	return call.post(engine.Recv, buf, source, tag, false)
}

// post starts a send or a receive.
func (call *Call) post(kind engine.Kind, buf any, peer, tag int, sync bool) *Request {
	c := call.comm
	if !c.isOpen() || uint(peer) >= uint(c.size) || uint(tag) > MaxTag {
		if err := c.check(kind, peer, tag); err != nil {
			return call.Failed(err)
		}
	}
	call.origin.Locate()
	l := c.env.engine.Lock()
	op := l.SpareOp()
	if op == nil {
		op = engine.NewOp()
	}
	call.address(op, kind, peer, tag)
	// Hooks and marshalers are the user's code, and packing takes time.
	if call.hooks != nil || peer == ProcNull || !op.Buffer.ForSlice(buf) {
		l.Unlock()
		if ready, err := call.ready(op, buf); ready == nil {
			return call.Failed(err)
		}
		l = c.env.engine.Lock()
	}
	if kind == engine.Recv {
		op.Buffer.Keep(buf)
	}
	// Keeping buf also keeps its target off the stack, where the engine can't reach it.
	op.Sync, op.Value = sync, buf
	l.Start(op)
	r := c.env.newRequest(l, op)
	l.Unlock()
	call.Leave(nil)
	return r
}

// messageOp returns a send or a receive that is ready to start, or nil if there is an error or peer is ProcNull.
func (call *Call) messageOp(kind engine.Kind, buf any, peer, tag int) (*engine.Op, error) {
	if err := call.comm.check(kind, peer, tag); err != nil {
		return nil, err
	}
	return call.ready(call.newOp(kind, peer, tag), buf)
}

// ready gives a send or a receive its buffer, and tells the hooks.
// If there is an error or the peer is ProcNull, it releases op and returns nil.
func (call *Call) ready(op *engine.Op, buf any) (_ *engine.Op, err error) {
	if op.Kind == engine.Send {
		err = op.Buffer.ForSend(buf)
	} else {
		err = op.Buffer.ForRecv(buf)
	}
	switch h := call.hooks; {
	case err != nil || op.Peer == ProcNull:
		op.Release()
		return nil, err
	case h == nil:
	case op.Kind == engine.Send:
		op.Word = call.sending(op.Peer, op.Tag, len(op.Buffer.Data))
	case h.Expect != nil:
		op.Word = h.Expect(call.span)
	}
	return op, nil
}

// check checks the arguments that all point-to-point calls have. c may be nil.
func (c *Comm) check(kind engine.Kind, peer, tag int) error {
	if err := c.Usable(); err != nil {
		return err
	}
	return c.CheckEnvelope(peer, tag, kind == engine.Send)
}

// CheckEnvelope returns the reason why a send, or else a receive, can't have a peer and a tag.
func (c *Comm) CheckEnvelope(peer, tag int, sends bool) error {
	switch {
	case uint(peer) >= uint(c.size) && peer != ProcNull && (peer != AnySource || sends):
		return c.peerError(peer, sends)
	case uint(tag) > MaxTag && (tag != AnyTag || sends):
		return tagError(tag)
	}
	return nil
}

func (call *Call) newOp(kind engine.Kind, peer, tag int) *engine.Op {
	op := call.comm.env.engine.NewOp()
	call.origin.Locate()
	call.address(op, kind, peer, tag)
	return op
}

func (call *Call) address(op *engine.Op, kind engine.Kind, peer, tag int) {
	c := call.comm
	if peer >= 0 {
		peer = c.members.JobRank(peer)
	}
	op.Kind, op.Context, op.Peer, op.Rank, op.Tag, op.Ctx, op.Call = kind, c.id, peer, c.rank, tag, c.ctx, call.origin
}

func (c *Comm) peerError(peer int, sends bool) error {
	role := "source"
	if sends {
		role = "destination"
	}
	if peer == AnySource {
		return fmt.Errorf("%w: AnySource is only for receiving; a send needs one destination", errs.ErrArgument)
	}
	return fmt.Errorf("%w: %s %d is not one of the ranks 0 to %d, or ProcNull", errs.ErrArgument, role, peer, c.size-1)
}

func tagError(tag int) error {
	if tag == AnyTag {
		return fmt.Errorf("%w: AnyTag is only for receiving; a send needs a tag from 0 to MaxTag", errs.ErrArgument)
	}
	return fmt.Errorf("%w: tag %d is not from 0 to MaxTag", errs.ErrArgument, tag)
}

// unstarted returns the status of an operation that failed with err or, if that is nil, had ProcNull.
func unstarted(err error) Status {
	if err != nil {
		return emptyStatus
	}
	return nullStatus
}

// finishRecv finishes a receive into buf that the engine has reported.
func (call *Call) finishRecv(op *engine.Op, buf any) (Status, error) {
	op.Buffer.Unguard()
	switch got := &op.Got; {
	case op.Err == nil:
		err := op.Buffer.Deliver(buf)
		return call.received(&op.Call, op.Context, got), err
	case errors.Is(op.Err, errs.ErrType), errors.Is(op.Err, errs.ErrTruncated):
		return statusOf(got), fmt.Errorf("%w; it was sent at %v by %s", op.Err, got.Site, call.comm.env.envelope(op.Context, got.Peer, got.Tag))
	}
	return emptyStatus, op.Err
}

func statusOf(m *engine.Envelope) Status {
	return Status{Source: m.Rank, Tag: m.Tag, Count: m.Layout().Count(m.Bytes)}
}
