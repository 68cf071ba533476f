package mpi

import (
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
)

// startCollective starts the collective that the user called as name.
func (c *Comm) startCollective(name string, s *coll.Signature, args *coll.Args) *Request {
	var call comm.Call
	call.Enter(c.internal(), name)
	return (*Request)(call.StartCollective(s, args))
}

// Ibarrier starts [Comm.Barrier].
func (c *Comm) Ibarrier() *Request {
	return c.startCollective("Ibarrier", &coll.Signature{Kind: coll.Barrier}, &coll.Args{})
}

// IbarrierTag starts [Comm.BarrierTag].
func (c *Comm) IbarrierTag(tag string) *Request {
	return c.startCollective("IbarrierTag", &coll.Signature{Kind: coll.Barrier, Tag: tag}, &coll.Args{})
}

// Ibcast starts [Comm.Bcast].
func (c *Comm) Ibcast(buf any, root int) *Request {
	return c.startCollective("Ibcast", &coll.Signature{Kind: coll.Bcast, Root: root}, &coll.Args{Recv: buf})
}

// Ireduce starts [Comm.Reduce].
func (c *Comm) Ireduce(send, recv any, op Op, root int) *Request {
	return c.startCollective("Ireduce", &coll.Signature{Kind: coll.Reduce, Op: op.op, Root: root},
		&coll.Args{Send: send, Recv: recv})
}

// Iallreduce starts [Comm.Allreduce].
func (c *Comm) Iallreduce(send, recv any, op Op) *Request {
	return c.startCollective("Iallreduce", &coll.Signature{Kind: coll.Allreduce, Op: op.op}, &coll.Args{Send: send, Recv: recv})
}

// Iscan starts [Comm.Scan].
func (c *Comm) Iscan(send, recv any, op Op) *Request {
	return c.startCollective("Iscan", &coll.Signature{Kind: coll.Scan, Op: op.op}, &coll.Args{Send: send, Recv: recv})
}

// Iexscan starts [Comm.Exscan].
func (c *Comm) Iexscan(send, recv any, op Op) *Request {
	return c.startCollective("Iexscan", &coll.Signature{Kind: coll.Exscan, Op: op.op}, &coll.Args{Send: send, Recv: recv})
}

// IreduceScatter starts [Comm.ReduceScatter].
func (c *Comm) IreduceScatter(send, recv any, op Op) *Request {
	return c.startCollective("IreduceScatter", &coll.Signature{Kind: coll.ReduceScatter, Op: op.op},
		&coll.Args{Send: send, Recv: recv})
}

// Igather starts [Comm.Gather].
func (c *Comm) Igather(send, recv any, root int) *Request {
	return c.startCollective("Igather", &coll.Signature{Kind: coll.Gather, Root: root}, &coll.Args{Send: send, Recv: recv})
}

// Iscatter starts [Comm.Scatter].
func (c *Comm) Iscatter(send, recv any, root int) *Request {
	return c.startCollective("Iscatter", &coll.Signature{Kind: coll.Scatter, Root: root}, &coll.Args{Send: send, Recv: recv})
}

// Iallgather starts [Comm.Allgather].
func (c *Comm) Iallgather(send, recv any) *Request {
	return c.startCollective("Iallgather", &coll.Signature{Kind: coll.Allgather}, &coll.Args{Send: send, Recv: recv})
}

// Ialltoall starts [Comm.Alltoall].
func (c *Comm) Ialltoall(send, recv any) *Request {
	return c.startCollective("Ialltoall", &coll.Signature{Kind: coll.Alltoall}, &coll.Args{Send: send, Recv: recv})
}

// Igatherv starts [Comm.Gatherv].
func (c *Comm) Igatherv(send, recv any, counts []int, root int) *Request {
	return c.startCollective("Igatherv", &coll.Signature{Kind: coll.Gatherv, Root: root},
		&coll.Args{Send: send, Recv: recv, RecvCounts: counts})
}

// Iscatterv starts [Comm.Scatterv].
func (c *Comm) Iscatterv(send any, counts []int, recv any, root int) *Request {
	return c.startCollective("Iscatterv", &coll.Signature{Kind: coll.Scatterv, Root: root},
		&coll.Args{Send: send, Recv: recv, SendCounts: counts})
}

// Iallgatherv starts [Comm.Allgatherv].
func (c *Comm) Iallgatherv(send, recv any, counts []int) *Request {
	return c.startCollective("Iallgatherv", &coll.Signature{Kind: coll.Allgatherv},
		&coll.Args{Send: send, Recv: recv, RecvCounts: counts})
}

// Ialltoallv starts [Comm.Alltoallv].
func (c *Comm) Ialltoallv(send any, sendCounts []int, recv any, recvCounts []int) *Request {
	return c.startCollective("Ialltoallv", &coll.Signature{Kind: coll.Alltoallv},
		&coll.Args{Send: send, Recv: recv, SendCounts: sendCounts, RecvCounts: recvCounts})
}
