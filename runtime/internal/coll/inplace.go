package coll

import (
	"github.com/mpivet/mpivet/runtime/internal/buffer"
)

func isInPlace(buf any) bool {
	_, is := buf.(buffer.InPlace)
	return is
}

// bindInPlace binds a call whose send buffer is InPlace, by finding that in recv.
// Any fault is shared, since the other ranks need not have passed InPlace.
func (c *Call) bindInPlace(rank, size int, recv any, recvCounts []int) {
	isRoot := rank == c.Root
	if c.Kind.rooted() && !isRoot {
		c.fail(errInPlace)
		return
	}
	if c.fail(divisible(&c.send, c.send.ForSend(recv))); c.fault != nil {
		return
	}
	c.layout, c.aliased = c.send.Layout, true
	switch c.Kind {
	case Gather, Allgather:
		c.send.Data = equalBlocks(c.share("receive", size)).of(c.send.Data, rank)
	case Gatherv, Allgatherv:
		if c.fail(c.bindSendCounts("receive", recvCounts, size)); c.fault != nil {
			return
		}
		c.send.Data, c.sendOffsets = blocks{offsets: c.sendOffsets}.of(c.send.Data, rank), c.sendOffsets[:0]
	case Alltoall, Alltoallv:
		c.send.Detach()
	}
	if c.Kind >= Gatherv {
		c.fail(c.bindUneven(recv, recvCounts, recvCounts, size, isRoot))
	} else {
		c.fail(c.bindEven(recv, size, isRoot))
	}
}
