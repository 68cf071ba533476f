package window

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// This file is the origin's side of requests. A target serves each origin's in order, and
// answers only those that want data and those that someone waits for, which also acknowledge the others.
//
// A post's Word is the offset and its Arg the number of elements, or a lock's target and ticket. In strict
// mode the data of a request follows the origin's clock, and that of a reply what the origin has learnt.

const (
	// maxRequest is the most bytes of elements in one request, unless a single one has more.
	maxRequest = 256 << 10
	// maxUnacknowledged bounds the bytes on their way to and from a target, with requestCost for each request.
	maxUnacknowledged = 4 << 20
	requestCost       = 256
	// wantsReply is the bit of a post's tag above the action, the opcode and the method.
	wantsReply = 1 << 24
)

// An outbox holds the requests to one target that are not known to be complete.
type outbox struct {
	replies        []reply // that are due, oldest first
	unacknowledged int
	unflushed      bool
	loans          []*loan
}

// A reply says what is to become of an answer.
type reply struct {
	dst    []byte     // nil if the data is not wanted
	waiter *engine.Op // may be nil
}

func (w *Window) heading(a action, word uint64, arg int32) engine.Heading {
	return engine.Heading{Class: engine.Window, Context: w.comm.ID(), Tag: int32(a), Word: word, Arg: arg}
}

// newWait returns an operation on which a call can wait for a post.
func (w *Window) newWait(call *comm.Call, note stall.Describer) *engine.Op {
	op := engine.NewOp()
	op.Kind, op.Class, op.Context, op.Ctx, op.Call, op.Note = engine.Await, engine.Window, w.comm.ID(), w.comm.Context(), call.Origin(), note
	return op
}

// send posts a request, in parts if it is long.
func (w *Window) send(call *comm.Call, t *target, r *request, wait bool) error {
	srcWidth, dstWidth := r.widths()
	for done, most := 0, max(maxRequest/w.size, 1); done < r.n; done += most {
		part := *r
		part.offset, part.n = r.offset+done, min(most, r.n-done)
		part.src = r.src[done*w.size*srcWidth:][:part.n*w.size*srcWidth]
		part.dst = r.dst[done*w.size*dstWidth:][:part.n*w.size*dstWidth]
		if err := w.sendPart(call, t, &part, wait && done+most >= r.n); err != nil {
			return err
		}
	}
	return nil
}

func (w *Window) sendPart(call *comm.Call, t *target, r *request, wait bool) error {
	h, data := w.heading(r.action, uint64(r.offset), int32(r.n)), r.src
	h.Tag |= int32(r.code)<<8 | int32(r.method)<<16
	l := w.engine.Lock()
	if w.checker != nil {
		clock := l.Now()
		if r.action >= actUpdate {
			clock = l.Publish()
		}
		h.Site, data, wait = call.Origin().Site, slices.Concat(runs.Bytes(clock), data), true
	}
	t.unflushed = t.unflushed || !r.method.blocks()
	t.unacknowledged += requestCost + len(r.src) + len(r.dst)
	answer := reply{dst: r.dst}
	if wait || t.unacknowledged > maxUnacknowledged {
		answer.waiter, t.unacknowledged = w.newWait(call, replyWait{t}), 0
		l.Start(answer.waiter)
	}
	if len(answer.dst) > 0 || answer.waiter != nil {
		h.Tag, t.replies = h.Tag|wantsReply, append(t.replies, answer)
	}
	l.Post(t.peer, h, data)
	if l.Unlock(); answer.waiter == nil {
		return nil
	}
	return w.await(answer.waiter)
}

// await waits for a reply, and releases its operation.
func (w *Window) await(op *engine.Op) error {
	defer op.Release()
	if w.engine.Wait(op.Call, op); op.Err != nil && w.interruption() != nil {
		// The replies still come, but the program has its buffers back.
		l := w.engine.Lock()
		defer l.Unlock()
		replies := op.Note.(replyWait).replies
		for i := range replies {
			if replies[i].dst = nil; replies[i].waiter == op {
				replies[i].waiter = nil
			}
		}
	}
	return op.Err
}

// A replyWait describes the wait for a reply, which the target's program can't hold up.
type replyWait struct{ *target }

// Describe implements [stall.Describer].
func (t replyWait) Describe(op *stall.Op) { op.Peers, op.What = []int{t.peer}, "answer" }

// A flush completes the accesses to some targets, all at once.
type flush struct {
	targets []*target
	unlocks bool // it also releases their locks
}

// add includes a target, if there is anything to ask of it.
func (f *flush) add(t *target) {
	if !t.direct && (f.unlocks || t.unflushed || len(t.replies)+len(t.loans) > 0) {
		f.targets = append(f.targets, t)
	}
}

// finish unlocks the engine, and waits.
func (f *flush) finish(l *engine.Locked, w *Window, call *comm.Call) (err error) {
	if len(f.targets) == 0 {
		err = w.checker.takeRace()
		l.Unlock()
		orderStores()
		return err
	}
	var loans []*loan
	var waits []*engine.Op
	act := actFlush
	if f.unlocks {
		act = actUnlock
	}
	for _, t := range f.targets {
		loans = append(loans, t.takeLoans()...)
		t.unflushed, t.unacknowledged = false, 0
		w.checker.completeBuffers(l, t)
		op, h := w.newWait(call, replyWait{t}), w.heading(act, 0, 0)
		l.Start(op)
		waits, t.replies, h.Tag = append(waits, op), append(t.replies, reply{waiter: op}), h.Tag|wantsReply
		var clock []byte
		if w.checker != nil {
			clock = runs.Bytes(l.Publish())
		}
		l.Post(t.peer, h, clock)
	}
	l.Unlock()
	for _, op := range waits {
		err = cmp.Or(err, w.await(op))
	}
	l = w.engine.Lock()
	defer l.Unlock()
	return cmp.Or(err, w.checker.takeRace(), w.giveBack(l, loans, err == nil))
}
