package coll

import (
	"cmp"
	"context"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/op"
)

// unknown is the length of a call that takes its length from other ranks.
const unknown = -1

// Args are the buffers and counts that the user passed. A Bcast has only Recv.
type Args struct {
	Send, Recv             any
	SendCounts, RecvCounts []int
}

// A Call is one rank's part in one collective.
type Call struct {
	Signature
	group  *Group
	ctx    context.Context // may be nil
	queued bool            // the worker runs it

	// send and recv are empty where this rank does not use them.
	send, recv buffer.Buffer
	claims     [2]engine.Claim
	claimed    bool

	receives bool
	layout   layout.ID
	length   int // the bytes that each rank gives or gets, or unknown
	kernel   op.Kernel
	unit     int // the bytes that kernel combines at a time

	// In a v collective these are the offsets of the ranks' blocks, in bytes.
	// recvOffsets is empty until the counts are known.
	sendOffsets, recvOffsets []int

	fault  error // found before data moves, and shared with all ranks
	misfit error // found too late for that, and this rank's alone
}

// begin readies c to run. Unless it fails, End must follow.
func (c *Call) begin(ctx context.Context, g *Group, s *Signature, args *Args) error {
	c.Signature, c.group, c.ctx, c.queued = *s, g, ctx, false
	if err := c.bind(g.all.me, g.all.size, args.Send, args.Recv, args.SendCounts, args.RecvCounts); err != nil {
		c.release()
		return err
	}
	return nil
}

// memory returns the user's memory that the call reads, and that it writes.
func (c *Call) memory() (read, written []byte) {
	if c.inPlace() && len(c.recv.Data) > 0 {
		return nil, c.send.Shared()
	}
	return c.send.Shared(), c.recv.Shared()
}

// check makes sure that no other call is using the buffers. Most short calls are
// over within moments, so it leaves the claim to the first step that has to wait.
func (c *Call) check() {
	if c.Kind == Barrier {
		return
	}
	if read, written := c.memory(); len(read)+len(written) > 0 && !c.group.engine.Check(read, written) {
		c.fail(c.claim())
	}
}

// claim keeps other calls, and mpi.Free, away from the buffers.
func (c *Call) claim() error {
	if c.claimed || c.Kind == Barrier || c.fault != nil {
		return nil
	}
	send, recv := &c.claims[0], &c.claims[1]
	send.Data, recv.Data = c.memory()
	send.Call, recv.Call, recv.Write, c.claimed = c.origin(), c.origin(), true, true
	return c.group.engine.Claim(send, recv)
}

// End completes a call that has run with the result err. recv is its Args.Recv.
func (c *Call) End(err error, recv any) error {
	if c.claimed {
		err = cmp.Or(err, c.group.engine.Unclaim(&c.claims[0], &c.claims[1]))
	}
	if err == nil && c.receives {
		c.recv.DeliverCounts(recv, c.recvOffsets)
		err = c.recv.Deliver(recv)
	}
	c.release()
	return err
}

// release lets go of the buffers and readies c for another call.
func (c *Call) release() {
	if c.Kind == Barrier {
		return
	}
	c.send.Reset()
	c.recv.Reset()
	c.claimed, c.receives, c.layout, c.kernel, c.unit, c.fault, c.misfit = false, false, 0, nil, 0, nil, nil
	c.sendOffsets, c.recvOffsets = c.sendOffsets[:0], c.recvOffsets[:0]
}
