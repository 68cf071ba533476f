package coll

import (
	"cmp"
	"context"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/op"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// unknown is the length of a call that takes its length from other ranks.
const unknown = -1

// Args are the buffers and counts that the user passed. A Bcast has only Recv.
type Args struct {
	Send, Recv             any
	SendCounts, RecvCounts []int
	// Bound, if not nil, is told the bytes in the two buffers before the call runs.
	Bound func(send, recv int)
}

// A Call is one rank's part in one collective.
type Call struct {
	Signature
	group  *Group
	ctx    context.Context // may be nil
	queued bool            // the worker runs it
	waiter site.Call       // the call that waits for its task, if that runs it instead
	turn   turn            // of a call that is deferred
	into   any             // the Args.Recv of a nonblocking call

	// send and recv are empty where this rank does not use them.
	send, recv buffer.Buffer
	claims     [3]claim.Claim // of send, recv and the variable that recv sets
	claimed    bool

	receives bool
	aliased  bool // send was InPlace, and comes from recv
	untyped  bool // the ranks' types differ, but only where there are no elements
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

// begin readies c to run. Unless it fails, end must follow.
func (c *Call) begin(ctx context.Context, g *Group, s *Signature, args *Args) error {
	c.Signature = *s
	c.group, c.ctx, c.queued, c.fault, c.length = g, ctx, false, s.Fault, unknown
	if c.Kind != Barrier {
		if err := c.bind(g.all.me, g.all.size, args); err != nil {
			c.release()
			return err
		}
	}
	if args.Bound != nil {
		args.Bound(len(c.send.Data), len(c.recv.Data))
	}
	return nil
}

// memory returns the user's memory that the call reads, and that it writes.
func (c *Call) memory() (read, written runs.Set) {
	if c.inPlace() && len(c.recv.Data) > 0 {
		return runs.Set{}, c.send.Memory()
	}
	if c.aliased && c.receives {
		return runs.Set{}, c.recv.Memory()
	}
	return c.send.Memory(), c.recv.Memory()
}

// check makes sure that no other call is using the buffers. Most short calls are
// over within moments, so it leaves the claim to the first step that has to wait.
func (c *Call) check() {
	read, written := c.memory()
	l := c.group.engine.Lock()
	claims := l.Claims()
	unused := claims.Unused(read, false) && claims.Unused(written, true) && claims.Unused(c.recv.Variable(), true)
	l.Unlock()
	if !unused {
		c.fail(c.claim())
	}
}

// claim keeps other calls, and mpi.Free, away from the buffers.
func (c *Call) claim() error {
	if c.claimed || c.Kind == Barrier || c.fault != nil {
		return nil
	}
	c.origin()
	read, written := c.memory()
	for i, memory := range [...]runs.Set{read, written, c.recv.Variable()} {
		c.claims[i].Memory, c.claims[i].Write, c.claims[i].Call = memory, i > 0, &c.Origin
	}
	c.claimed = true
	l := c.group.engine.Lock()
	defer l.Unlock()
	return l.Claims().TakeAll(c.claims[:])
}

// Finish completes a nonblocking call, whose task has ended with err.
func (c *Call) Finish(err error) error {
	err = c.end(err, c.into)
	c.into, c.turn, c.ctx, c.group, c.waiter.Name = nil, turn{}, nil, nil, ""
	idleCalls.Put(c)
	return err
}

var idleCalls = sync.Pool{New: func() any { return new(Call) }}

// end completes a call that has run with the result err. recv is its Args.Recv.
func (c *Call) end(err error, recv any) error {
	c.recv.Unguard()
	if c.claimed {
		l := c.group.engine.Lock()
		err = cmp.Or(err, l.Claims().ReleaseAll(c.claims[:]))
		l.Unlock()
	}
	if err == nil && c.receives {
		if len(c.recvOffsets) > 0 {
			c.recv.DeliverCounts(recv, c.recvOffsets)
		}
		err = c.recv.Deliver(recv)
	}
	if c.Kind != Barrier {
		c.release()
	}
	if p, ok := err.(*panicked); ok && p.value != nil {
		panic(p)
	}
	return err
}

// release lets go of the buffers and readies c for another call.
func (c *Call) release() {
	c.Folder = nil
	c.send.Reset()
	c.recv.Reset()
	c.claimed, c.receives, c.layout, c.kernel, c.unit, c.fault, c.misfit = false, false, 0, nil, 0, nil, nil
	c.aliased, c.untyped = false, false
	c.sendOffsets, c.recvOffsets = c.sendOffsets[:0], c.recvOffsets[:0]
}
