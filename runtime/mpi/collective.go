package mpi

import (
	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
)

// An Uneven, passed by pointer, is a resizable receive buffer for [Comm.Gatherv],
// [Comm.Allgatherv] and [Comm.Alltoallv] that also tells how much came from each rank.
type Uneven[T any] struct {
	Data   []T
	Counts []int // in elements, with arrays counted as their elements
	_      buffer.UnevenOf[T]
}

// InPlace says that this rank's block is already where a collective would copy it. It stands for
// the send buffer of Allgather, or of Gather's root, and for the receive buffer of Scatter's root,
// in their v and nonblocking forms too. As the send buffer of a reduction or an all-to-all, it takes
// the data from the receive buffer. A resizable buffer then counts with its present length.
var InPlace any = buffer.InPlace{}

// collective runs the collective that the user called as name.
func (c *Comm) collective(name string, s *coll.Signature, args *coll.Args) error {
	var call comm.Call
	call.Enter(c.internal(), name)
	return call.Exit(call.Collective(s, args))
}

// Barrier returns once all ranks have called it.
func (c *Comm) Barrier() error {
	return c.collective("Barrier", &coll.Signature{Kind: coll.Barrier}, &coll.Args{})
}

// BarrierTag is a barrier that pairs only with one of the same tag. If the tags differ, every
// rank gets [ErrMismatch]. The empty tag is that of [Comm.Barrier].
func (c *Comm) BarrierTag(tag string) error {
	return c.collective("BarrierTag", &coll.Signature{Kind: coll.Barrier, Tag: tag}, &coll.Args{})
}

// Bcast copies root's buf to that of every other rank. It is a receive buffer on all of them.
func (c *Comm) Bcast(buf any, root int) error {
	return c.collective("Bcast", &coll.Signature{Kind: coll.Bcast, Root: root}, &coll.Args{Recv: buf})
}

// Reduce combines the ranks' send buffers, element by element, into root's recv.
// Other ranks may pass nil for recv.
func (c *Comm) Reduce(send, recv any, op Op, root int) error {
	return c.collective("Reduce", &coll.Signature{Kind: coll.Reduce, Op: op.op, Root: root},
		&coll.Args{Send: send, Recv: recv})
}

// Allreduce combines the ranks' send buffers, element by element, into every rank's recv.
// All get the same bits. Like every reduction, it works in place if send and recv are the same memory.
func (c *Comm) Allreduce(send, recv any, op Op) error {
	return c.collective("Allreduce", &coll.Signature{Kind: coll.Allreduce, Op: op.op}, &coll.Args{Send: send, Recv: recv})
}

// Scan combines the send buffers of ranks 0 to this one into recv.
func (c *Comm) Scan(send, recv any, op Op) error {
	return c.collective("Scan", &coll.Signature{Kind: coll.Scan, Op: op.op}, &coll.Args{Send: send, Recv: recv})
}

// Exscan combines the send buffers of the ranks below this one into recv, which it
// ignores on rank 0.
func (c *Comm) Exscan(send, recv any, op Op) error {
	return c.collective("Exscan", &coll.Signature{Kind: coll.Exscan, Op: op.op}, &coll.Args{Send: send, Recv: recv})
}

// ReduceScatter combines the ranks' send buffers, cuts the result into equal blocks and gives
// rank r block r. In place, the block lands at the start of the buffer.
func (c *Comm) ReduceScatter(send, recv any, op Op) error {
	return c.collective("ReduceScatter", &coll.Signature{Kind: coll.ReduceScatter, Op: op.op},
		&coll.Args{Send: send, Recv: recv})
}

// Gather puts the ranks' equally long send buffers one after another in root's recv.
// Other ranks may pass nil for recv.
func (c *Comm) Gather(send, recv any, root int) error {
	return c.collective("Gather", &coll.Signature{Kind: coll.Gather, Root: root}, &coll.Args{Send: send, Recv: recv})
}

// Scatter cuts root's send into equal blocks and gives rank r block r.
// Other ranks may pass nil for send.
func (c *Comm) Scatter(send, recv any, root int) error {
	return c.collective("Scatter", &coll.Signature{Kind: coll.Scatter, Root: root}, &coll.Args{Send: send, Recv: recv})
}

// Allgather puts the ranks' equally long send buffers one after another in every rank's recv.
func (c *Comm) Allgather(send, recv any) error {
	return c.collective("Allgather", &coll.Signature{Kind: coll.Allgather}, &coll.Args{Send: send, Recv: recv})
}

// Alltoall cuts each rank's send into equal blocks. Block r of rank s becomes block s of
// rank r's recv.
func (c *Comm) Alltoall(send, recv any) error {
	return c.collective("Alltoall", &coll.Signature{Kind: coll.Alltoall}, &coll.Args{Send: send, Recv: recv})
}

// Gatherv is [Comm.Gather] with counts[r] elements from rank r. Other ranks than root may pass
// nil for recv and counts. So may root for counts, if recv is resizable or an [*Uneven].
func (c *Comm) Gatherv(send, recv any, counts []int, root int) error {
	return c.collective("Gatherv", &coll.Signature{Kind: coll.Gatherv, Root: root},
		&coll.Args{Send: send, Recv: recv, RecvCounts: counts})
}

// Scatterv is [Comm.Scatter] with counts[r] elements for rank r. Other ranks than root may pass
// nil for send and counts.
func (c *Comm) Scatterv(send any, counts []int, recv any, root int) error {
	return c.collective("Scatterv", &coll.Signature{Kind: coll.Scatterv, Root: root},
		&coll.Args{Send: send, Recv: recv, SendCounts: counts})
}

// Allgatherv is [Comm.Allgather] with counts[r] elements from rank r. counts may be nil if recv
// is resizable or an [*Uneven].
func (c *Comm) Allgatherv(send, recv any, counts []int) error {
	return c.collective("Allgatherv", &coll.Signature{Kind: coll.Allgatherv},
		&coll.Args{Send: send, Recv: recv, RecvCounts: counts})
}

// Alltoallv is [Comm.Alltoall] with sendCounts[r] elements for rank r and recvCounts[r] from it.
// recvCounts may be nil if recv is resizable or an [*Uneven].
func (c *Comm) Alltoallv(send any, sendCounts []int, recv any, recvCounts []int) error {
	return c.collective("Alltoallv", &coll.Signature{Kind: coll.Alltoallv},
		&coll.Args{Send: send, Recv: recv, SendCounts: sendCounts, RecvCounts: recvCounts})
}
