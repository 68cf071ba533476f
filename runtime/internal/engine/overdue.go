package engine

import (
	"slices"
	"time"
)

// This file ends operations whose context has ended but whose peer does not answer, as when it
// is stopped. An orphan with memory of its own takes over the transfer, and the owner goes free.

// answerTime is how long a peer has to withdraw a message, or to move some more of it.
const answerTime = 100 * time.Millisecond

// hurry gives op's peer a last chance, after op's context has ended with err.
func (e *Engine) hurry(op *Op, err error) {
	order, state, moved := op.order, op.state, op.moved
	e.overdue[order] = true
	time.AfterFunc(answerTime, func() {
		e.lock()
		defer e.unlock()
		switch e.poll(); {
		case !e.overdue[order]: // it has completed, and op may serve another call by now
		case op.state != state || op.moved != moved || !e.letGo(op):
			e.hurry(op, err)
		case op.Kind == Send:
			e.orphanSend(op, err)
		default:
			e.orphanRecv(op, err)
		}
		e.pushIfAny()
	})
}

// letGo makes sure that no transport and no peer touches op's memory any more, or reports false.
func (e *Engine) letGo(op *Op) bool {
	peer := op.Peer
	if op.Kind == Recv {
		peer = op.Got.Peer
	}
	reader := e.peer(peer).route.reader
	return op.state != streaming && (reader == nil || reader.Revoke() || op.state != divided)
}

// hasDeadline reports whether op must not lend its memory to a Streamer, from which there is no getting it back.
func (op *Op) hasDeadline() bool {
	if op.Ctx == nil {
		return false
	}
	_, has := op.Ctx.Deadline()
	return has
}

// takeOver makes op the one that from's peer is talking to.
func (e *Engine) takeOver(op, from *Op) {
	op.state, op.id, op.peerID, op.moved, op.frame = from.state, from.id, from.peerID, from.moved, from.frame
	e.transfers[op.id], from.id, from.frame = op, 0, nil
	if op.frame != nil {
		op.frame.op = op
	}
}

// orphanSend completes a send. Unless it is known to be matched it fails, though a receive
// that the peer had posted before it fell silent will still get the message.
func (e *Engine) orphanSend(op *Op, err error) {
	orphan := &Op{Params: Params{Kind: Send, Class: op.Class, Peer: op.Peer, Detached: true}, canceled: op.canceled}
	orphan.Buffer.Data = slices.Clone(op.Buffer.Data)
	if e.takeOver(orphan, op); op.peerID != 0 {
		err = nil
	}
	e.complete(op, err)
}

// orphanRecv fails a receive, and puts its message back for another.
func (e *Engine) orphanRecv(op *Op, err error) {
	orphan := &Op{Params: Params{Kind: Recv, Class: op.Class, Detached: true}, Got: op.Got}
	orphan.Buffer.Data = slices.Clone(op.Buffer.Data[:op.Got.Bytes])
	if e.takeOver(orphan, op); orphan.state == divided {
		orphan.moved = 0 // what the sender may have written is missing, so it all comes again
	}
	m := e.newMessage(op.channel(), &op.Got, nil, &announcement{bytes: uint64(op.Got.Bytes)})
	m.order, e.orphans[m] = op.arrival, orphan
	e.complete(op, err)
	e.offer(m)
}

// adopt gives a receive what an orphan has got so far, and the rest as it comes.
func (e *Engine) adopt(op, orphan *Op) {
	if err := op.fit(); err != nil {
		e.complete(op, err)
	} else if copy(op.Buffer.Data, orphan.Buffer.Data); orphan.state == done {
		e.complete(op, nil)
	} else {
		e.takeOver(op, orphan)
	}
}
