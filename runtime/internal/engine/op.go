package engine

import (
	"context"
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
)

// The wildcards of a receive or a probe.
const (
	AnySource = -2
	AnyTag    = -3
)

// A Kind is what an operation does.
type Kind uint8

const (
	// Send sends Buffer to Peer.
	Send Kind = iota + 1
	// Recv receives into Buffer, from Message if that is set.
	Recv
	// Probe completes when a message could be received, and leaves it there.
	Probe
	// Take is a Probe that sets the message aside in Message, for one later Recv.
	Take
	// Task does nothing until [Engine.Finish]. It stands for work done elsewhere.
	Task
	// Await is a Task that a [Handler] finishes as frames come. Its waiter polls, and
	// its context and the job's failure end it.
	Await
	// Flush completes when Peer has seen everything sent to it before.
	Flush
)

// An Envelope describes a message.
type Envelope struct {
	Peer  int // the sender's rank in the job
	Rank  int // the sender's rank in its communicator
	Tag   int
	Bytes int
	Shape uint64 // in a typed class its layout, and otherwise a second Word
	Word  uint64
	Site  site.Site // where it was sent
}

// Layout returns the layout of a typed message's elements.
func (m *Envelope) Layout() layout.ID { return layout.ID(m.Shape) }

// Params say what an operation is to do. The engine never changes them.
type Params struct {
	Kind Kind
	// Sync makes a send complete only once it is matched.
	Sync  bool
	Class Class
	// Detached says that nobody will wait for a send, whose Data must therefore never change.
	Detached bool

	Context uint64          // the communicator, up to MaxContext
	Peer    int             // a rank of the job, or AnySource
	Rank    int             // the sender's rank in the communicator
	Tag     int             // fits an int32
	Word    uint64          // reaches the receiver's Envelope unread; a receive's reaches Got of a send that waits for it
	Shape   uint64          // likewise, in a class that is not typed
	Ctx     context.Context // ends the operation while it is waited for; may be nil
	Call    site.Call
	// Note is the owner's, for reports.
	Note any
}

// An Op is one operation. Its owner sets Params and Buffer, starts it, and leaves it alone until
// Wait, WaitAny or Test reports it. It may then be started again.
type Op struct {
	entry // its order is when it was started
	Params
	Buffer  buffer.Buffer
	Message *Message
	// Value is the owner's.
	Value any

	Got Envelope // the message that a receive or a probe matched
	Err error    // an operation that starts with Err set fails at once

	state      state
	owner      transport.Attendance // what its owner does meanwhile
	listed     bool                 // it is in Engine.live
	resizes    bool                 // it has the second of its claims
	pieces     bool                 // its data moves in frames even where there are streams
	busySender bool                 // the sender of its message has others to move
	mark       int                  // 1 more than its place in a list given to Mark, or 0
	arrival    uint64               // the order of the message that it has matched
	id         uint64               // its key in Engine.transfers, or 0
	peerID     uint64               // the other side's id
	moved      int                  // the bytes sent or received in frames
	began      time.Duration        // when its copying did, if a trial is timing that; otherwise 0
	canceled   error
	region     transport.Region
	frame      *frame // what it has in a backlog
	waiters    []*waiter

	newer, older *Op
	claims       [2]claim.Claim // of the elements, and of the variable that holds them
}

type state uint8

const (
	done      state = iota
	running         // a Task, an Await or a Flush
	posted          // waits for a message
	queued          // its envelope waits for room in the transport
	announced       // waits for the receiver
	moving          // is matched, and can no longer be canceled
	divided         // is moving, and the sender may write to its memory
	streaming       // is moving, and a Streamer has its memory
)

var idleOps = sync.Pool{New: func() any { return new(Op) }}

// NewOp returns a zero operation from a pool.
func NewOp() *Op { return idleOps.Get().(*Op) }

// Release releases op's buffer and returns op to the pool. It must not be pending.
func (op *Op) Release() {
	op.Buffer.Release()
	op.clear()
	idleOps.Put(op)
}

func (op *Op) clear() {
	op.Params = Params{}
	op.Got = Envelope{}
	op.Message, op.Value, op.Err = nil, nil, nil
}

// maxSpareOps bounds the operations that an engine keeps for itself. They cost far less than the pool's.
const maxSpareOps = 256

// SpareOp is [NewOp] for an operation that was given to [Locked.Release]. It returns nil if none is left.
func (l *Locked) SpareOp() (op *Op) {
	if n := len(l.spareOps) - 1; n >= 0 {
		op, l.spareOps = l.spareOps[n], l.spareOps[:n]
	}
	return op
}

// NewOp is the function [NewOp], but faster after [Locked.Release].
func (e *Engine) NewOp() (op *Op) {
	if e.mu.TryLock() {
		op = (*Locked)(e).SpareOp()
		e.mu.Unlock()
	}
	if op == nil {
		return NewOp()
	}
	return op
}

// Release is [Op.Release].
func (l *Locked) Release(op *Op) {
	op.Buffer.Release()
	if op.clear(); len(l.spareOps) < maxSpareOps {
		l.spareOps = append(l.spareOps, op)
	} else {
		idleOps.Put(op)
	}
}

// Done reports whether op is complete. If so, [Locked.Report] may stand in for a wait.
func (l *Locked) Done(op *Op) bool { return op.state == done }

// Report reports an operation that is complete.
func (l *Locked) Report(op *Op) { (*Engine)(l).retire(op) }

// Start starts operations in order. If one fails at once, because its Err is set or its buffer
// is in use, those after it fail alike.
func (e *Engine) Start(ops ...*Op) {
	e.lock()
	e.startAll(ops, transport.Absent)
	e.unlock()
}

// Do starts operations and waits for them all.
func (e *Engine) Do(ops ...*Op) { e.DoIn(&ops[0].Call, ops...) }

// DoIn is Do for operations that were not started by the call that waits for them.
func (e *Engine) DoIn(call *site.Call, ops ...*Op) {
	owner := transport.Idle
	if len(ops) > 1 {
		owner = transport.Busy
	}
	e.lock()
	e.startAll(ops, owner)
	e.waitAll(call, ops)
	e.unlock()
}

// Try starts a probe, and withdraws it and reports false unless it completes at once.
func (e *Engine) Try(op *Op) bool {
	e.lock()
	e.poll()
	e.startAll([]*Op{op}, transport.Absent)
	complete := op.state == done
	if !complete {
		e.withdraw(op)
		op.state = done
		e.notePoll(&op.Call, op)
	}
	e.retire(op)
	e.afterPoll(complete)
	e.unlock()
	return complete
}

// Finish completes a task.
func (e *Engine) Finish(task *Op, err error) {
	e.lock()
	e.complete(task, err)
	e.unlock()
}

// Cancel ends op with [context.Canceled] if it is not yet matched. It does nothing to a Task or an Await.
func (l *Locked) Cancel(op *Op) {
	if op.Kind != Await {
		(*Engine)(l).cancel(op, context.Canceled)
	}
}

func (e *Engine) startAll(ops []*Op, owner transport.Attendance) {
	// All buffers are claimed first, so that a Sendrecv with a bad one does nothing.
	var err error
	for _, op := range ops {
		if err == nil {
			err = e.admit(op)
		}
	}
	for _, op := range ops {
		e.start(op, owner, err)
	}
	e.pushIfAny()
}

// start starts op, or fails it with the error of admit.
func (e *Engine) start(op *Op, owner transport.Attendance, err error) {
	e.lastID++
	op.order, op.owner, op.canceled, op.moved, op.began = e.lastID, owner, nil, 0, 0
	op.peerID = 0
	if !op.Detached {
		e.list(op)
	}
	if err != nil {
		e.claims.ReleaseAll(op.claims[:])
		e.complete(op, err)
		return
	}
	op.Buffer.Guard(nil)
	switch op.Kind {
	case Send:
		e.startSend(op)
	case Task, Await:
		op.state = running
	case Flush:
		op.state = running
		e.reply(op.Peer, frameFlush, e.register(op), 0)
	default:
		if op.Message == nil && e.keptCount == 0 {
			e.post(op)
		} else {
			e.startRecv(op)
		}
	}
}

// admit returns the reason why op can't start, or claims its buffer.
func (e *Engine) admit(op *Op) error {
	if op.Kind == Send && e.lacksCredit(e.peer(op.Peer), len(op.Buffer.Data)) {
		e.poll() // some may have come back
	}
	switch {
	case op.Err != nil:
		return op.Err
	case op.Kind == Task:
		return nil
	case e.err != nil:
		return e.err
	case op.Ctx != nil && op.Ctx.Err() != nil:
		return op.Ctx.Err()
	case op.Kind > Recv || !op.Class.Traits().Claimed:
		return nil
	}
	elements := &op.claims[0]
	elements.Memory, elements.Write, elements.Call = op.Buffer.Memory(), op.Kind == Recv, &op.Call
	if err := e.claims.Take(elements); err != nil || !op.Buffer.Resizable() {
		return err
	}
	variable := &op.claims[1]
	op.resizes = true
	variable.Memory, variable.Write, variable.Call = op.Buffer.Variable(), true, &op.Call
	return e.claims.Take(variable)
}

func (e *Engine) list(op *Op) {
	op.listed, op.older = true, e.live
	if e.live != nil {
		e.live.newer = op
	}
	e.live = op
}

// retire forgets a complete operation, which is being reported to its owner.
func (e *Engine) retire(op *Op) {
	if !op.listed {
		return
	}
	if op.older != nil {
		op.older.newer = op.newer
	}
	if op.newer != nil {
		op.newer.older = op.older
	} else {
		e.live = op.older
	}
	if op.listed, op.newer, op.older = false, nil, nil; e.causal != nil {
		e.learnFromOp(op)
	}
	if op.resizes {
		op.resizes = false
		e.claims.Release(&op.claims[1])
	}
	if err := e.claims.Release(&op.claims[0]); err != nil && op.Err == nil {
		op.Err = err
	}
}

func (e *Engine) complete(op *Op, err error) {
	if op.id != 0 {
		delete(e.transfers, op.id)
		op.id = 0
	}
	if len(e.overdue) > 0 {
		delete(e.overdue, op.order)
	}
	if op.state, op.Err = done, err; len(e.loops) > 0 {
		e.endLoop(op)
	}
	e.completions++
	if op.mark != 0 {
		e.noteComplete(op)
	}
	for _, w := range op.waiters {
		e.signal(w)
	}
}

// register returns an id by which a peer can name op.
func (e *Engine) register(op *Op) uint64 {
	if op.id == 0 {
		op.id = op.order
	}
	e.transfers[op.id] = op
	return op.id
}

// withdraw takes op out of the queue that it waits in.
func (e *Engine) withdraw(op *Op) {
	if op.state == posted {
		e.unpost(op)
	}
	if op.frame != nil {
		op.frame.op, op.frame.payload, op.frame.withdrawn = nil, nil, true
		op.frame = nil
	}
}

// cancel ends op with err, now or when the receiver agrees, unless it is matched.
func (e *Engine) cancel(op *Op, err error) {
	switch {
	case op.state == queued && op.id == 0:
		e.peers[op.Peer].spent -= cost(len(op.Buffer.Data))
		fallthrough
	case op.state == posted, op.state == queued, op.state == running && op.Kind == Await:
		e.withdraw(op)
		e.complete(op, err)
	case op.state == announced && op.canceled == nil:
		op.canceled = err
		e.reply(op.Peer, frameCancel, op.id, 0)
		e.push()
	}
}
