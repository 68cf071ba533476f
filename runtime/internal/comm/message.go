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
	op, err := call.sendOp(buf, dest, tag)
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
	op, err := call.recvOp(buf, source, tag)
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
	out, sendErr := call.sendOp(send, dest, sendTag)
	in, recvErr := call.recvOp(recv, source, recvTag)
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
	op, err := call.sendOp(buf, dest, tag)
	if op == nil {
		return call.Failed(err)
	}
	op.Sync = sync
	return call.start(op, buf)
}

// Irecv is mpi.Comm.Irecv. It ends the call.
func (call *Call) Irecv(buf any, source, tag int) *Request {
	op, err := call.recvOp(buf, source, tag)
	if op == nil {
		return call.Failed(err)
	}
	op.Buffer.Keep(buf)
	return call.start(op, buf)
}

// sendOp returns a send that is ready to start, or nil if there is an error or dest is ProcNull.
func (call *Call) sendOp(buf any, dest, tag int) (*engine.Op, error) {
	op, err := call.checkedOp(engine.Send, dest, tag)
	if err != nil {
		return nil, err
	}
	if op, err = ready(op, op.Buffer.ForSend(buf)); op != nil && call.hooks != nil {
		op.Word = call.sending(op.Peer, tag, len(op.Buffer.Data))
	}
	return op, err
}

// recvOp is sendOp for a receive.
func (call *Call) recvOp(buf any, source, tag int) (*engine.Op, error) {
	op, err := call.checkedOp(engine.Recv, source, tag)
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

// checkedOp checks the arguments that all point-to-point calls have.
func (call *Call) checkedOp(kind engine.Kind, peer, tag int) (*engine.Op, error) {
	c := call.comm
	if err := c.Usable(); err != nil {
		return nil, err
	}
	if err := c.CheckEnvelope(peer, tag, kind == engine.Send); err != nil {
		return nil, err
	}
	return call.newOp(kind, peer, tag), nil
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
	c := call.comm
	op := c.env.engine.NewOp()
	if peer >= 0 {
		peer = c.members.JobRank(peer)
	}
	call.origin.Locate()
	op.Kind, op.Context, op.Peer, op.Rank, op.Tag, op.Ctx = kind, c.id, peer, c.rank, tag, c.ctx
	op.Call = call.origin
	if h := call.hooks; h != nil && h.Expect != nil && kind == engine.Recv {
		op.Word = h.Expect(call.span)
	}
	return op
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
