package scope

import (
	"sync"

	"github.com/mpivet/mpivet/runtime/codec"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Coded moves values through their generated codec. Its methods behave as the
// generated ones of the same names. A value is encoded before the call that
// sends it returns, and a destination is written only on success.
type Coded[T any] codec.Codec[T]

// Only send buffers are pooled: an UnmarshalBinary may keep the bytes it is given.
var sendBuffers = sync.Pool{New: func() any { return new([]byte) }}

// encode returns the encoding of v in a buffer from sendBuffers.
func (t Coded[T]) encode(v T) (*[]byte, error) {
	buf := sendBuffers.Get().(*[]byte)
	data, err := t.Append((*buf)[:0], &v)
	*buf = data
	return buf, err
}

// decode stores in *into the value that came from source.
func (t Coded[T]) decode(data []byte, source int, into *T) error {
	if source == mpi.ProcNull {
		return nil
	}
	var v T
	if err := t.Parse(data, &v); err != nil {
		return err
	}
	*into = v
	return nil
}

// Send sends v as one message.
func (t Coded[T]) Send(p *Port, v T, dest, tag int) error {
	buf, err := t.encode(v)
	defer sendBuffers.Put(buf)
	if err != nil {
		return p.locate("Send", err)
	}
	return p.Send(*buf, dest, tag)
}

// Ssend is Send, but always blocks until v is received.
func (t Coded[T]) Ssend(p *Port, v T, dest, tag int) error {
	buf, err := t.encode(v)
	defer sendBuffers.Put(buf)
	if err != nil {
		return p.locate("Ssend", err)
	}
	return p.Ssend(*buf, dest, tag)
}

// Isend is the nonblocking twin of Send.
func (t Coded[T]) Isend(p *Port, v T, dest, tag int) *mpi.Request {
	buf, err := t.encode(v)
	if err != nil {
		return p.failed("Isend", err)
	}
	return onSuccess(p.Isend(*buf, dest, tag), func() error {
		sendBuffers.Put(buf)
		return nil
	})
}

// Recv receives a value into *into.
func (t Coded[T]) Recv(p *Port, into *T, source, tag int) (mpi.Status, error) {
	if into == nil {
		return mpi.Status{}, p.locate("Recv", errNilInto)
	}
	var data []byte
	status, err := p.Recv(&data, source, tag)
	if err != nil {
		return status, err
	}
	return status, p.locate("Recv", t.decode(data, source, into))
}

// Irecv is the nonblocking twin of Recv.
func (t Coded[T]) Irecv(p *Port, into *T, source, tag int) *mpi.Request {
	if into == nil {
		return p.failed("Irecv", errNilInto)
	}
	var data []byte
	return onSuccess(p.Irecv(&data, source, tag), func() error { return t.decode(data, source, into) })
}

// Sendrecv sends v while it receives a value into *into.
func (t Coded[T]) Sendrecv(p *Port, v T, dest, sendTag int, into *T, source, recvTag int) (mpi.Status, error) {
	if into == nil {
		return mpi.Status{}, p.locate("Sendrecv", errNilInto)
	}
	buf, err := t.encode(v)
	defer sendBuffers.Put(buf)
	if err != nil {
		return mpi.Status{}, p.locate("Sendrecv", err)
	}
	var data []byte
	status, err := p.Sendrecv(*buf, dest, sendTag, &data, source, recvTag)
	if err != nil {
		return status, err
	}
	return status, p.locate("Sendrecv", t.decode(data, source, into))
}
