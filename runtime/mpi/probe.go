package mpi

import "github.com/mpivet/mpivet/runtime/internal/comm"

// A Message is one that [Comm.Mprobe] has set aside. It must be received, once,
// and may be even after its communicator was freed.
type Message comm.Message

// Probe waits until a message from source with a tag could be received, and describes it.
// Another goroutine may receive it first; [Comm.Mprobe] rules that out.
func (c *Comm) Probe(source, tag int) (Status, error) {
	call := c.enter("Probe")
	status, _, err := call.Probe(source, tag, true)
	return Status(status), call.Exit(err)
}

// Iprobe is [Comm.Probe], but reports false at once if there is no such message.
func (c *Comm) Iprobe(source, tag int) (Status, bool, error) {
	call := c.enter("Iprobe")
	status, found, err := call.Probe(source, tag, false)
	return Status(status), found, call.Exit(err)
}

// Mprobe is [Comm.Probe], but sets the message aside, so that only [Message.Recv] can receive it.
func (c *Comm) Mprobe(source, tag int) (*Message, Status, error) {
	call := c.enter("Mprobe")
	m, status, err := call.Mprobe(source, tag)
	return (*Message)(m), Status(status), call.Exit(err)
}

// Recv stores the message in buf, as [Comm.Recv] does.
func (m *Message) Recv(buf any) (Status, error) {
	status, err := (*comm.Message)(m).Recv(buf)
	return Status(status), err
}
