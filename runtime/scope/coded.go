package scope

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/codec"
	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Coded moves values through their codec. Its methods behave as the generated
// ones of the same names. A value is encoded before the call that sends it
// returns, and a destination is written only on success.
type Coded[T any] codec.Codec[T]

// A parcel holds encoded values on their way out or in.
type parcel = buffer.Proxy[byte]

// A parcel goes back to the pool only after a success, when the runtime is known to be done with it.
var parcels = sync.Pool{New: func() any { return new(parcel) }}

func newParcel() *parcel { return parcels.Get().(*parcel) }

func recycle(b *parcel) {
	b.Data, b.Counts, b.Variable = b.Data[:0], b.Counts[:0], nil
	parcels.Put(b)
}

func recycling(b *parcel) func() error {
	return func() error {
		recycle(b)
		return nil
	}
}

// inbox returns a parcel to receive into. Meanwhile *into is in flight, as it would be in a plain call.
func inbox[T any](into *T) *parcel {
	b := newParcel()
	b.Variable = buffer.Variable(into)
	return b
}

// encode returns the encodings of the values. It stops at the first that has none.
func (t Coded[T]) encode(values ...T) (b *parcel, err error) {
	b = newParcel()
	for i := 0; i < len(values) && err == nil; i++ {
		start := len(b.Data)
		b.Data, err = t.Append(b.Data, &values[i])
		b.Counts = append(b.Counts, len(b.Data)-start)
	}
	return b, err
}

func fromRank(err error, rank int) error { return fmt.Errorf("%w; it came from rank %d", err, rank) }

// deliver stores the value of a parcel, and recycles that.
func (t Coded[T]) deliver(b *parcel, source int, into *T) error {
	defer recycle(b)
	if source == mpi.ProcNull {
		return nil
	}
	var v T
	if err := t.Parse(b.Data, &v); err != nil {
		return fromRank(err, source)
	}
	*into = v
	return nil
}

// Send sends v as one message.
func (t Coded[T]) Send(p *Port, v T, dest, tag int) error { return t.send(p, "Send", v, dest, tag) }

// Ssend is Send, but always blocks until v is received.
func (t Coded[T]) Ssend(p *Port, v T, dest, tag int) error { return t.send(p, "Ssend", v, dest, tag) }

func (t Coded[T]) send(p *Port, name string, v T, dest, tag int) error {
	call := p.internal().Enter(name)
	out, err := t.encode(v)
	if err == nil {
		err = call.Send(out.Data, dest, tag, name == "Ssend")
	}
	if err == nil {
		recycle(out)
	}
	return call.Exit(err)
}

// Isend is the nonblocking twin of Send.
func (t Coded[T]) Isend(p *Port, v T, dest, tag int) *mpi.Request {
	out, err := t.encode(v)
	if err != nil {
		return p.refuse("Isend", err)
	}
	return onSuccess(p.Isend(out.Data, dest, tag), recycling(out))
}

// Recv receives a value into *into.
func (t Coded[T]) Recv(p *Port, into *T, source, tag int) (mpi.Status, error) {
	call := p.internal().Enter("Recv")
	if into == nil {
		return mpi.Status{}, call.Exit(errNilInto)
	}
	in := inbox(into)
	status, err := call.Recv(in, source, tag)
	if err == nil {
		err = t.deliver(in, status.Source, into)
	}
	return mpi.Status(status), call.Exit(err)
}

// Irecv is the nonblocking twin of Recv.
func (t Coded[T]) Irecv(p *Port, into *T, source, tag int) *mpi.Request {
	if into == nil {
		return p.refuse("Irecv", errNilInto)
	}
	in := inbox(into)
	return p.Irecv(in, source, tag).Then(func(status mpi.Status, err error) error {
		if err != nil {
			return err
		}
		return t.deliver(in, status.Source, into)
	})
}

// Sendrecv sends v while it receives a value into *into.
func (t Coded[T]) Sendrecv(p *Port, v T, dest, sendTag int, into *T, source, recvTag int) (mpi.Status, error) {
	call := p.internal().Enter("Sendrecv")
	out, err := t.encode(v)
	if err := cmp.Or(err, required(into)); err != nil {
		return mpi.Status{}, call.Exit(err)
	}
	in := inbox(into)
	status, err := call.Sendrecv(out.Data, dest, sendTag, in, source, recvTag)
	if err == nil {
		recycle(out)
		err = t.deliver(in, status.Source, into)
	}
	return mpi.Status(status), call.Exit(err)
}
