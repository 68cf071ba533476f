package scope

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Message is one that [Scope.Next] has set aside. It must be received, once.
type Message struct {
	// Field is the index of its field. It is negative after an error, and for mpi.ProcNull.
	Field int

	port  *Port
	taken *comm.Message
}

// Next waits for the next message of any field from source.
func (s *Scope) Next(source int) (Message, mpi.Status, error) {
	var keyed engine.Span
	if s != nil {
		keyed = s.keyed
	}
	call := (*comm.Comm)(s.whole()).Enter("Recv")
	taken, status, err := call.MprobeAny(keyed, source)
	if err != nil || source == mpi.ProcNull {
		return Message{Field: -1}, mpi.Status(status), call.Exit(err)
	}
	field := status.Tag
	if i := slices.IndexFunc(s.fields, func(p Port) bool { return p.field.Keyed && p.internal().ID() == taken.Context() }); i >= 0 {
		field = i
	}
	return Message{field, &s.fields[field], taken}, mpi.Status(status), call.Exit(nil)
}

// Recv stores a flat value or slice in buf.
func (m Message) Recv(buf any) (mpi.Status, error) {
	call := m.port.internal().Enter("Recv")
	status, err := call.RecvMessage(m.taken, buf)
	return mpi.Status(status), call.Exit(err)
}

// Take is [Message.Recv] for an encoded value.
func (t Coded[T]) Take(m Message, into *T) (mpi.Status, error) {
	call, in := m.port.internal().Enter("Recv"), newParcel()
	status, err := call.RecvMessage(m.taken, in)
	if err == nil {
		err = t.deliver(in, status.Source, into)
	}
	return mpi.Status(status), call.Exit(err)
}
