package scope

import (
	"cmp"
	"fmt"

	"github.com/mpivet/mpivet/runtime/codec"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// A rank that can't encode its value still takes part in a collective, and
// sends the reason instead, so that the others fail rather than wait for it.
// The first byte of a part tells the two apart.
const (
	partValue = iota
	partFailure
)

// An exchange is this rank's side of one collective on encoded values.
type exchange[T any] struct {
	codec  codec.Codec[T]
	send   []byte
	counts []int // of the parts in send
	err    error // the first failure to encode one of them
	recv   mpi.Uneven[byte]
}

// exchange encodes the values that this rank sends.
func (t Coded[T]) exchange(values ...T) *exchange[T] {
	x := &exchange[T]{codec: codec.Codec[T](t)}
	for i := range values {
		start := len(x.send)
		var err error
		if x.send, err = x.codec.Append(append(x.send, partValue), &values[i]); err != nil {
			x.send = append(append(x.send[:start], partFailure), err.Error()...)
			x.err = cmp.Or(x.err, err)
		}
		x.counts = append(x.counts, len(x.send)-start)
	}
	return x
}

// A peerError is another rank's failure to encode a value.
type peerError struct {
	rank   int
	reason string
}

func (e *peerError) Error() string { return fmt.Sprintf("rank %d sent no value: %s", e.rank, e.reason) }
func (e *peerError) Unwrap() error { return mpi.ErrBuffer }

func (x *exchange[T]) parse(part []byte, rank int, v *T) error {
	switch {
	case x.err != nil:
		return x.err
	case len(part) == 0:
		return fmt.Errorf("%w: rank %d sent no value", mpi.ErrType, rank)
	case part[0] != partValue:
		return &peerError{rank, string(part[1:])}
	}
	return x.codec.Parse(part[1:], v)
}

// one stores the only value received, which came from root.
func (x *exchange[T]) one(root int, into *T) error {
	var v T
	err := x.parse(x.recv.Data, root, &v)
	if err == nil {
		*into = v
	}
	return err
}

// all stores the value of each rank, if this rank received any.
func (x *exchange[T]) all(into *[]T) error {
	if len(x.recv.Counts) == 0 {
		return x.err
	}
	values := make([]T, len(x.recv.Counts))
	data := x.recv.Data
	for rank, n := range x.recv.Counts {
		if err := x.parse(data[:n], rank, &values[rank]); err != nil {
			return err
		}
		data = data[n:]
	}
	*into = values
	return nil
}

// fold stores the combination of the values of the first n ranks, if this rank received any.
func (x *exchange[T]) fold(n int, op func(a, b T) T, into *T) error {
	if len(x.recv.Counts) == 0 {
		return x.err
	}
	var result T
	data := x.recv.Data
	for rank, size := range x.recv.Counts[:n] {
		var v T
		if err := x.parse(data[:size], rank, &v); err != nil {
			return err
		}
		if data = data[size:]; rank > 0 {
			v = op(result, v)
		}
		result = v
	}
	*into = result
	return nil
}

// gathered returns the receive buffer of a Gatherv.
func (x *exchange[T]) gathered(p *Port, root int) any {
	if p.isRoot(root) {
		return &x.recv
	}
	return nil
}

// Bcast returns root's v.
func (t Coded[T]) Bcast(p *Port, v T, root int) (out T, err error) {
	if p.isRoot(root) {
		x := t.exchange(v)
		return v, cmp.Or(p.Bcast(&x.send, root), p.locate("Bcast", x.err))
	}
	x := t.exchange()
	if err := p.Bcast(&x.recv.Data, root); err != nil {
		return out, err
	}
	err = x.one(root, &out)
	return out, p.locate("Bcast", err)
}

// Ibcast is the nonblocking twin of Bcast.
func (t Coded[T]) Ibcast(p *Port, into *T, root int) *mpi.Request {
	if into == nil {
		return p.failed("Ibcast", errNilInto)
	}
	if p.isRoot(root) {
		x := t.exchange(*into)
		return onSuccess(p.Ibcast(&x.send, root), func() error { return x.err })
	}
	x := t.exchange()
	return onSuccess(p.Ibcast(&x.recv.Data, root), func() error { return x.one(root, into) })
}

// Gather stores each rank's v in root's *into.
func (t Coded[T]) Gather(p *Port, v T, into *[]T, root int) error {
	x := t.exchange(v)
	if err := p.as("Gather").Gatherv(x.send, x.gathered(p, root), nil, root); err != nil {
		return err
	}
	return p.locate("Gather", x.all(into))
}

// Igather is the nonblocking twin of Gather.
func (t Coded[T]) Igather(p *Port, v T, into *[]T, root int) *mpi.Request {
	if into == nil && p.isRoot(root) {
		return p.failed("Igather", errNilInto)
	}
	x := t.exchange(v)
	return onSuccess(p.as("Igather").Igatherv(x.send, x.gathered(p, root), nil, root), func() error { return x.all(into) })
}

// Allgather stores each rank's v in *into.
func (t Coded[T]) Allgather(p *Port, v T, into *[]T) error {
	x := t.exchange(v)
	if err := p.as("Allgather").Allgatherv(x.send, &x.recv, nil); err != nil {
		return err
	}
	return p.locate("Allgather", x.all(into))
}

// Iallgather is the nonblocking twin of Allgather.
func (t Coded[T]) Iallgather(p *Port, v T, into *[]T) *mpi.Request {
	if into == nil {
		return p.failed("Iallgather", errNilInto)
	}
	x := t.exchange(v)
	return onSuccess(p.as("Iallgather").Iallgatherv(x.send, &x.recv, nil), func() error { return x.all(into) })
}

// scattered encodes the parts if this rank is root.
func (t Coded[T]) scattered(p *Port, parts []T, root int) (*exchange[T], error) {
	if !p.isRoot(root) {
		return t.exchange(), nil
	}
	return t.exchange(parts...), p.checkParts(len(parts))
}

// Scatter stores this rank's one of root's parts in *into.
func (t Coded[T]) Scatter(p *Port, parts []T, into *T, root int) error {
	x, err := t.scattered(p, parts, root)
	if err != nil {
		return p.locate("Scatter", err)
	}
	if err := p.as("Scatter").Scatterv(x.send, x.counts, &x.recv.Data, root); err != nil {
		return err
	}
	return p.locate("Scatter", x.one(root, into))
}

// Iscatter is the nonblocking twin of Scatter.
func (t Coded[T]) Iscatter(p *Port, parts []T, into *T, root int) *mpi.Request {
	x, err := t.scattered(p, parts, root)
	if into == nil {
		err = errNilInto
	}
	if err != nil {
		return p.failed("Iscatter", err)
	}
	return onSuccess(p.as("Iscatter").Iscatterv(x.send, x.counts, &x.recv.Data, root), func() error { return x.one(root, into) })
}

// Alltoall sends parts[r] to rank r, and stores what each rank sent to this one in *into.
func (t Coded[T]) Alltoall(p *Port, parts []T, into *[]T) error {
	if err := p.checkParts(len(parts)); err != nil {
		return p.locate("Alltoall", err)
	}
	x := t.exchange(parts...)
	if err := p.as("Alltoall").Alltoallv(x.send, x.counts, &x.recv, nil); err != nil {
		return err
	}
	return p.locate("Alltoall", x.all(into))
}

// Ialltoall is the nonblocking twin of Alltoall.
func (t Coded[T]) Ialltoall(p *Port, parts []T, into *[]T) *mpi.Request {
	if err := p.checkParts(len(parts)); err != nil {
		return p.failed("Ialltoall", err)
	}
	if into == nil {
		return p.failed("Ialltoall", errNilInto)
	}
	x := t.exchange(parts...)
	return onSuccess(p.as("Ialltoall").Ialltoallv(x.send, x.counts, &x.recv, nil), func() error { return x.all(into) })
}

// Reduce stores the combination of all ranks' v, in rank order, in root's *into.
func (t Coded[T]) Reduce(p *Port, v T, into *T, op func(a, b T) T, root int) error {
	x := t.exchange(v)
	if err := p.as("Reduce").Gatherv(x.send, x.gathered(p, root), nil, root); err != nil {
		return err
	}
	return p.locate("Reduce", x.fold(p.Size(), op, into))
}

// Ireduce is the nonblocking twin of Reduce.
func (t Coded[T]) Ireduce(p *Port, v T, into *T, op func(a, b T) T, root int) *mpi.Request {
	if into == nil && p.isRoot(root) {
		return p.failed("Ireduce", errNilInto)
	}
	x := t.exchange(v)
	return onSuccess(p.as("Ireduce").Igatherv(x.send, x.gathered(p, root), nil, root), func() error { return x.fold(p.Size(), op, into) })
}

// Allreduce stores the combination of all ranks' v, in rank order, in *into.
func (t Coded[T]) Allreduce(p *Port, v T, into *T, op func(a, b T) T) error {
	x := t.exchange(v)
	if err := p.as("Allreduce").Allgatherv(x.send, &x.recv, nil); err != nil {
		return err
	}
	return p.locate("Allreduce", x.fold(p.Size(), op, into))
}

// Iallreduce is the nonblocking twin of Allreduce.
func (t Coded[T]) Iallreduce(p *Port, v T, into *T, op func(a, b T) T) *mpi.Request {
	if into == nil {
		return p.failed("Iallreduce", errNilInto)
	}
	x := t.exchange(v)
	return onSuccess(p.as("Iallreduce").Iallgatherv(x.send, &x.recv, nil), func() error { return x.fold(p.Size(), op, into) })
}

// Scan stores the combination of the v of the ranks up to this one in *into.
func (t Coded[T]) Scan(p *Port, v T, into *T, op func(a, b T) T) error {
	x := t.exchange(v)
	if err := p.as("Scan").Allgatherv(x.send, &x.recv, nil); err != nil {
		return err
	}
	return p.locate("Scan", x.fold(p.Rank()+1, op, into))
}

// Iscan is the nonblocking twin of Scan.
func (t Coded[T]) Iscan(p *Port, v T, into *T, op func(a, b T) T) *mpi.Request {
	if into == nil {
		return p.failed("Iscan", errNilInto)
	}
	x := t.exchange(v)
	return onSuccess(p.as("Iscan").Iallgatherv(x.send, &x.recv, nil), func() error { return x.fold(p.Rank()+1, op, into) })
}
