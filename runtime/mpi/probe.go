package mpi

import (
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/engine"
)

// Probe waits until a message from source with a tag could be received, and describes it.
// Another goroutine may receive it first; [Comm.Mprobe] rules that out.
func (c *Comm) Probe(source, tag int) (Status, error) {
	_, status, _, err := c.probe(c.call("Probe"), engine.Probe, source, tag, true)
	return status, err
}

// Iprobe is [Comm.Probe], but reports false at once if there is no such message.
func (c *Comm) Iprobe(source, tag int) (Status, bool, error) {
	_, status, found, err := c.probe(c.call("Iprobe"), engine.Probe, source, tag, false)
	return status, found, err
}

// Mprobe is [Comm.Probe], but sets the message aside, so that only [Message.Recv] can receive it.
func (c *Comm) Mprobe(source, tag int) (*Message, Status, error) {
	taken, status, _, err := c.probe(c.call("Mprobe"), engine.Take, source, tag, true)
	if err != nil {
		return nil, status, err
	}
	return &Message{comm: c, status: status, taken: taken}, status, nil
}

func (c *Comm) probe(call engine.Call, kind engine.Kind, source, tag int, wait bool) (_ *engine.Message, _ Status, found bool, _ error) {
	op, err := c.newOp(call, kind, source, tag)
	if err == nil {
		op, err = ready(op, nil)
	}
	if op == nil {
		return nil, unstarted(err), err == nil, c.fail(call, err)
	}
	defer op.Release()
	if wait {
		c.env.engine.Do(op)
	} else if !c.env.engine.Try(op) {
		return nil, emptyStatus, false, nil
	}
	if op.Err != nil {
		return nil, emptyStatus, false, c.fail(call, op.Err)
	}
	return op.Message, statusOf(&op.Got), true, nil
}

// A Message is one that [Comm.Mprobe] has set aside. It must be received, once.
type Message struct {
	comm   *Comm
	status Status

	mu    sync.Mutex
	taken *engine.Message // nil once received, or if it is from ProcNull
}

// Recv stores the message in buf, as [Comm.Recv] does.
func (m *Message) Recv(buf any) (Status, error) {
	if m == nil {
		m = new(Message)
	}
	c := m.comm
	call := c.call("Message.Recv")
	if c == nil {
		return emptyStatus, c.fail(call, fmt.Errorf("%w: the message did not come from Mprobe", ErrArgument))
	}
	op, err := c.recvOp(call, buf, m.status.Source, m.status.Tag)
	if op == nil {
		return unstarted(err), c.fail(call, err)
	}
	defer op.Release()
	if err := m.receive(op); err != nil {
		return emptyStatus, c.fail(call, err)
	}
	status, err := received(op, buf)
	return status, c.fail(call, err)
}

func (m *Message) receive(op *engine.Op) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.taken == nil {
		return fmt.Errorf("%w: the message was already received", ErrArgument)
	}
	op.Message = m.taken
	m.comm.env.engine.Do(op)
	m.taken = op.Message // still set if the receive could not start
	return nil
}
