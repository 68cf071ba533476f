package comm

import (
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// Probe is mpi.Comm.Probe, or unless wait Iprobe.
func (call *Call) Probe(source, tag int, wait bool) (_ Status, found bool, _ error) {
	_, status, found, err := call.probe(engine.Probe, nil, source, tag, wait)
	return status, found, err
}

// Mprobe is mpi.Comm.Mprobe.
func (call *Call) Mprobe(source, tag int) (*Message, Status, error) {
	return call.mprobe(nil, source, tag)
}

// MprobeAny is Mprobe with AnyTag, on the call's communicator and at once on those in span, which have the same ranks.
func (call *Call) MprobeAny(span engine.Span, source int) (*Message, Status, error) {
	return call.mprobe(span, source, AnyTag)
}

func (call *Call) mprobe(span engine.Span, source, tag int) (*Message, Status, error) {
	taken, status, _, err := call.probe(engine.Take, span, source, tag, true)
	if err != nil {
		return nil, status, err
	}
	return &Message{comm: call.comm, status: status, taken: taken}, status, nil
}

func (call *Call) probe(kind engine.Kind, span engine.Span, source, tag int, wait bool) (_ *engine.Message, _ Status, found bool, _ error) {
	if err := call.comm.check(kind, source, tag); err != nil || source == ProcNull {
		return nil, unstarted(err), err == nil, err
	}
	op := call.newOp(kind, source, tag)
	defer op.Release()
	if span != nil {
		op.Note = span
	}
	if wait {
		call.comm.env.engine.Do(op)
	} else if !call.comm.env.engine.Try(op) {
		return nil, emptyStatus, false, nil
	}
	if op.Err != nil {
		return nil, emptyStatus, false, op.Err
	}
	call.met(op.Got.Peer, op)
	return op.Message, statusOf(&op.Got), true, nil
}

// A Message is mpi.Message.
type Message struct {
	comm   *Comm
	status Status

	mu    sync.Mutex
	taken *engine.Message // nil once received, or if it is from ProcNull
}

// Context returns the context of a message that has yet to be received.
func (m *Message) Context() uint64 { return m.taken.Context() }

// Recv is mpi.Message.Recv.
func (m *Message) Recv(buf any) (Status, error) {
	if m == nil {
		m = new(Message)
	}
	call := m.comm.Enter("Message.Recv")
	status, err := call.RecvMessage(m, buf)
	return status, call.Exit(err)
}

// RecvMessage receives a message that was set aside on the call's communicator.
func (call *Call) RecvMessage(m *Message, buf any) (Status, error) {
	if m.comm == nil {
		return emptyStatus, fmt.Errorf("%w: the message did not come from Mprobe", errs.ErrArgument)
	}
	// Like a request, the message outlives a Free of its communicator.
	if err := m.comm.env.Usable(); err != nil {
		return emptyStatus, err
	}
	op, err := call.ready(call.newOp(engine.Recv, m.status.Source, m.status.Tag), buf)
	if op == nil {
		return unstarted(err), err
	}
	defer op.Release()
	if err := m.receive(op); err != nil {
		return emptyStatus, err
	}
	return call.finishRecv(op, buf)
}

func (m *Message) receive(op *engine.Op) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.taken == nil {
		return fmt.Errorf("%w: the message was already received", errs.ErrArgument)
	}
	op.Message = m.taken
	m.comm.env.engine.Do(op)
	m.taken = op.Message // still set if the receive could not start
	return nil
}
