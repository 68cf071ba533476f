package scope

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/matrix"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Matrices applies a built-in op to the elements of gonum's Dense, SymDense or VecDense. T is one
// of those or a pointer to one. Its methods behave as the generated ones of the same names.
type Matrices[T any] struct{}

// MatricesOf returns the Matrices for T.
func MatricesOf[T any]() Matrices[T] { return Matrices[T]{} }

// unpacked returns the matrix that *v is or points to, after making one if the pointer is nil.
func (Matrices[T]) unpacked(v *T) matrix.Matrix {
	if m, ok := any(v).(matrix.Matrix); ok {
		return m
	}
	pointer := reflect.ValueOf(v).Elem()
	if pointer.IsNil() {
		pointer.Set(reflect.New(pointer.Type().Elem()))
	}
	return pointer.Interface().(matrix.Matrix)
}

// packed holds the elements that one reduction sends and receives.
type packed struct {
	send []float64
	recv buffer.Proxy[float64]
}

var packs = sync.Pool{New: func() any { return new(packed) }}

// reduce returns a reduction of the elements of the parts. Its root is 0 unless it is a Reduce.
func (t Matrices[T]) reduce(p *Port, name string, kind coll.Kind, parts []T, into *T, o mpi.Op, root int) *collective {
	c := &collective{name: name, Signature: coll.Signature{Kind: kind, Op: internalOp(o), Root: root, Encoded: true}}
	pack := packs.Get().(*packed)
	pack.send = pack.send[:0]
	var shape matrix.Shape
	for i, part := range parts {
		m := t.unpacked(&part)
		if i > 0 && matrix.ShapeOf(m) != shape {
			c.fail(fmt.Errorf("%w: part %d is %v, but part 0 is %v", mpi.ErrArgument, i, matrix.ShapeOf(m), shape))
			break
		}
		shape = matrix.ShapeOf(m)
		pack.send = matrix.AppendElements(pack.send, m)
	}
	gets, first := kind != coll.Reduce || p.is(root), kind == coll.Exscan && p.is(0)
	if gets && !first {
		c.fail(required(into))
	}
	pack.recv.Variable = buffer.Variable(into)
	c.Tag, c.Send, c.Recv = shape.String(), pack.send, &pack.recv
	c.finish = func() error {
		switch {
		case first:
			zero(into)
		case gets:
			var result T
			matrix.Fill(t.unpacked(&result), shape, matrix.Bytes(pack.recv.Data))
			*into = result
		}
		pack.recv.Variable = nil
		packs.Put(pack)
		return nil
	}
	return c
}

// Reduce stores the combination of all ranks' v in root's *into.
func (t Matrices[T]) Reduce(p *Port, v T, into *T, o mpi.Op, root int) error {
	return p.run(t.reduce(p, "Reduce", coll.Reduce, []T{v}, into, o, root))
}

// Ireduce is the nonblocking twin of Reduce.
func (t Matrices[T]) Ireduce(p *Port, v T, into *T, o mpi.Op, root int) *mpi.Request {
	return p.start(t.reduce(p, "Reduce", coll.Reduce, []T{v}, into, o, root))
}

// Allreduce stores the combination of all ranks' v in *into.
func (t Matrices[T]) Allreduce(p *Port, v T, into *T, o mpi.Op) error {
	return p.run(t.reduce(p, "Allreduce", coll.Allreduce, []T{v}, into, o, 0))
}

// Iallreduce is the nonblocking twin of Allreduce.
func (t Matrices[T]) Iallreduce(p *Port, v T, into *T, o mpi.Op) *mpi.Request {
	return p.start(t.reduce(p, "Allreduce", coll.Allreduce, []T{v}, into, o, 0))
}

// Scan stores the combination of the v of the ranks up to this one in *into.
func (t Matrices[T]) Scan(p *Port, v T, into *T, o mpi.Op) error {
	return p.run(t.reduce(p, "Scan", coll.Scan, []T{v}, into, o, 0))
}

// Iscan is the nonblocking twin of Scan.
func (t Matrices[T]) Iscan(p *Port, v T, into *T, o mpi.Op) *mpi.Request {
	return p.start(t.reduce(p, "Scan", coll.Scan, []T{v}, into, o, 0))
}

// Exscan stores the combination of the v of the ranks before this one in *into, and on rank 0 the zero value.
func (t Matrices[T]) Exscan(p *Port, v T, into *T, o mpi.Op) error {
	return p.run(t.reduce(p, "Exscan", coll.Exscan, []T{v}, into, o, 0))
}

// Iexscan is the nonblocking twin of Exscan.
func (t Matrices[T]) Iexscan(p *Port, v T, into *T, o mpi.Op) *mpi.Request {
	return p.start(t.reduce(p, "Exscan", coll.Exscan, []T{v}, into, o, 0))
}

func (t Matrices[T]) reduceScatter(p *Port, parts []T, into *T, o mpi.Op) *collective {
	c := t.reduce(p, "ReduceScatter", coll.ReduceScatter, parts, into, o, 0)
	c.fail(p.checkParts(len(parts)))
	return c
}

// ReduceScatter stores the combination of all ranks' parts[r] in rank r's *into.
func (t Matrices[T]) ReduceScatter(p *Port, parts []T, into *T, o mpi.Op) error {
	return p.run(t.reduceScatter(p, parts, into, o))
}

// IreduceScatter is the nonblocking twin of ReduceScatter.
func (t Matrices[T]) IreduceScatter(p *Port, parts []T, into *T, o mpi.Op) *mpi.Request {
	return p.start(t.reduceScatter(p, parts, into, o))
}
