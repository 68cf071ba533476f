package scope

import (
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Bcast returns root's v, a flat value or slice. It never writes to v's elements.
func Bcast[T any](p *Port, v T, root int) (out T, err error) {
	if p.is(root) {
		out = v
	}
	err = p.Bcast(&out, root)
	return out, err
}

// Alltoall is mpi.Comm.Alltoall with exactly one flat value for each rank.
func Alltoall[T any](p *Port, parts []T, recv any) error {
	call := p.internal().Enter("Alltoall")
	s := coll.Signature{Kind: coll.Alltoall, Fault: p.checkParts(len(parts))}
	return call.Exit(call.Collective(&s, &coll.Args{Send: parts, Recv: recv}))
}

// Ialltoall is the nonblocking twin of [Alltoall].
func Ialltoall[T any](p *Port, parts []T, into *[]T) *mpi.Request {
	s := coll.Signature{Kind: coll.Alltoall, Fault: p.checkParts(len(parts))}
	return p.start(&collective{name: "Alltoall", Signature: s, Args: coll.Args{Send: parts, Recv: into}})
}

// ReduceScatter is mpi.Comm.ReduceScatter with exactly one flat value for each rank.
func ReduceScatter[T any](p *Port, parts []T, into *T, o mpi.Op) error {
	call := p.internal().Enter("ReduceScatter")
	s := coll.Signature{Kind: coll.ReduceScatter, Op: internalOp(o), Fault: p.checkParts(len(parts))}
	return call.Exit(call.Collective(&s, &coll.Args{Send: parts, Recv: into}))
}

// IreduceScatter is the nonblocking twin of [ReduceScatter].
func IreduceScatter[T any](p *Port, parts []T, into *T, o mpi.Op) *mpi.Request {
	s := coll.Signature{Kind: coll.ReduceScatter, Op: internalOp(o), Fault: p.checkParts(len(parts))}
	return p.start(&collective{name: "ReduceScatter", Signature: s, Args: coll.Args{Send: parts, Recv: into}})
}

// Exscan is mpi.Comm.Exscan, but gives rank 0 the zero value.
func Exscan[T any](p *Port, send any, into *T, o mpi.Op) error {
	err := p.Exscan(send, into, o)
	if err == nil && p.is(0) {
		return zero(into)
	}
	return err
}

// ExscanSlice is mpi.Comm.Exscan, but gives rank 0 zeros.
func ExscanSlice[S ~[]E, E any](p *Port, v, buf S, o mpi.Op) error {
	err := p.Exscan(v, buf, o)
	if err == nil && p.is(0) {
		clear(buf)
	}
	return err
}

// Iexscan is the nonblocking twin of [Exscan].
func Iexscan[T any](p *Port, send any, into *T, o mpi.Op) *mpi.Request {
	r := p.Iexscan(send, into, o)
	if p.is(0) {
		return onSuccess(r, func() error { return zero(into) })
	}
	return r
}
