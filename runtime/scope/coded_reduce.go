package scope

import (
	"cmp"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Min is the op min on a type parameter that may be a string.
func Min[T cmp.Ordered](a, b T) T { return min(a, b) }

// Max is the op max on a type parameter that may be a string.
func Max[T cmp.Ordered](a, b T) T { return max(a, b) }

// A folder is the [coll.Folder] of a codec and an op. It holds its value
// encoded, decoded or both, and converts it only when the other form is needed.
type folder[T any] struct {
	codec Coded[T]
	op    func(a, b T) T

	encoding         *parcel
	value            T
	encoded, decoded bool
}

func (f *folder[T]) Bytes() (_ []byte, err error) {
	if !f.encoded {
		f.encoding.Data, err = f.codec.Append(f.encoding.Data[:0], &f.value)
		f.encoded = err == nil
	}
	return f.encoding.Data, err
}

func (f *folder[T]) Replace(data []byte) {
	f.encoding.Data, f.value = append(f.encoding.Data[:0], data...), *new(T)
	f.encoded, f.decoded = true, false
}

func (f *folder[T]) Merge(data []byte, first bool) error {
	var theirs T
	if err := cmp.Or(f.decode(), f.codec.Parse(data, &theirs)); err != nil {
		return err
	}
	if f.encoded = false; first {
		f.value = f.op(theirs, f.value)
	} else {
		f.value = f.op(f.value, theirs)
	}
	return nil
}

func (f *folder[T]) decode() error {
	if f.decoded {
		return nil
	}
	f.decoded = true
	return f.codec.Parse(f.encoding.Data, &f.value)
}

// fold returns a reduction of v. Its root is 0 unless it is a Reduce.
func (t Coded[T]) fold(p *Port, name string, kind coll.Kind, v T, into *T, op func(a, b T) T, root int) *collective {
	c, out := t.carrying(name, kind, root, v)
	f := &folder[T]{codec: t, op: op, encoding: out, encoded: true}
	c.Folder, c.finish = f, recycling(out)
	switch {
	case kind == coll.Reduce && !p.is(root):
	case kind == coll.Exscan && p.is(0):
		c.Recv, c.finish = &parcel{Variable: buffer.Variable(into)}, func() error { return zero(into) }
	default:
		c.fail(required(into))
		c.Recv, c.finish = &parcel{Variable: buffer.Variable(into)}, func() error {
			defer recycle(out)
			err := f.decode()
			if err == nil {
				*into = f.value
			}
			return err
		}
	}
	return c
}

// Reduce stores the combination of all ranks' v, in rank order, in root's *into.
func (t Coded[T]) Reduce(p *Port, v T, into *T, op func(a, b T) T, root int) error {
	return p.run(t.fold(p, "Reduce", coll.Reduce, v, into, op, root))
}

// Ireduce is the nonblocking twin of Reduce.
func (t Coded[T]) Ireduce(p *Port, v T, into *T, op func(a, b T) T, root int) *mpi.Request {
	return p.start(t.fold(p, "Reduce", coll.Reduce, v, into, op, root))
}

// Allreduce stores the combination of all ranks' v, in rank order, in *into.
func (t Coded[T]) Allreduce(p *Port, v T, into *T, op func(a, b T) T) error {
	return p.run(t.fold(p, "Allreduce", coll.Allreduce, v, into, op, 0))
}

// Iallreduce is the nonblocking twin of Allreduce.
func (t Coded[T]) Iallreduce(p *Port, v T, into *T, op func(a, b T) T) *mpi.Request {
	return p.start(t.fold(p, "Allreduce", coll.Allreduce, v, into, op, 0))
}

// Scan stores the combination of the v of the ranks up to this one in *into.
func (t Coded[T]) Scan(p *Port, v T, into *T, op func(a, b T) T) error {
	return p.run(t.fold(p, "Scan", coll.Scan, v, into, op, 0))
}

// Iscan is the nonblocking twin of Scan.
func (t Coded[T]) Iscan(p *Port, v T, into *T, op func(a, b T) T) *mpi.Request {
	return p.start(t.fold(p, "Scan", coll.Scan, v, into, op, 0))
}

// Exscan stores the combination of the v of the ranks before this one in *into, and on rank 0 the zero value.
func (t Coded[T]) Exscan(p *Port, v T, into *T, op func(a, b T) T) error {
	return p.run(t.fold(p, "Exscan", coll.Exscan, v, into, op, 0))
}

// Iexscan is the nonblocking twin of Exscan.
func (t Coded[T]) Iexscan(p *Port, v T, into *T, op func(a, b T) T) *mpi.Request {
	return p.start(t.fold(p, "Exscan", coll.Exscan, v, into, op, 0))
}

// reduceScatter sends each part straight to the rank that combines it, which so gets about as much as it sends.
func (t Coded[T]) reduceScatter(p *Port, parts []T, into *T, op func(a, b T) T) *collective {
	c, out := t.dealing(p, "ReduceScatter", coll.Alltoallv, 0, parts)
	in := inbox(into)
	c.fail(required(into))
	c.Recv, c.finish = in, func() error {
		recycle(out)
		values, err := t.decodeAll(in)
		if err != nil {
			return err
		}
		for _, v := range values[1:] {
			values[0] = op(values[0], v)
		}
		*into = values[0]
		return nil
	}
	return c
}

// ReduceScatter stores the combination of all ranks' parts[r], in rank order, in rank r's *into.
func (t Coded[T]) ReduceScatter(p *Port, parts []T, into *T, op func(a, b T) T) error {
	return p.run(t.reduceScatter(p, parts, into, op))
}

// IreduceScatter is the nonblocking twin of ReduceScatter.
func (t Coded[T]) IreduceScatter(p *Port, parts []T, into *T, op func(a, b T) T) *mpi.Request {
	return p.start(t.reduceScatter(p, parts, into, op))
}
