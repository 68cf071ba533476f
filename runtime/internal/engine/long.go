package engine

// This file moves the data of announced messages, once they are matched.

// accept gets the data of the message that op has matched.
func (e *Engine) accept(op *Op) {
	p, dst := e.peer(op.Got.Peer), op.Buffer.Data[:op.Got.Bytes]
	if p.route == e.routes[0] {
		send := e.transfers[op.peerID]
		copy(dst, send.Buffer.Data)
		e.complete(send, nil)
		e.complete(op, nil)
		return
	}
	if p.route.reader != nil && e.read(op, p, dst) {
		return
	}
	if p.route.streamer == nil || op.pieces || op.hasDeadline() {
		e.answer(op, frameFetchPieces, op.peerID, e.register(op))
		return
	}
	e.answer(op, frameFetch, op.peerID, e.register(op))
	e.startStream(op)
	p.route.streamer.Expect(p.rank, op.id, dst)
}

// read copies from the sender's memory, alone or with its help, or reports false.
func (e *Engine) read(op *Op, p *peer, dst []byte) bool {
	reader := p.route.reader
	n, rest := reader.Divide(op.region, dst)
	if n < len(dst) || op.busySender {
		direct, timed := true, false
		if t, rules := p.trialFor(op); t != nil {
			direct, timed = t.Next(rules)
		}
		if timed {
			op.began = now()
		}
		if !direct {
			return false
		}
	}
	if n == len(dst) {
		if !reader.Read(p.rank, op.region, dst) {
			return false
		}
		e.answer(op, frameDone, op.peerID, 0)
		e.copied(op, false)
		return true
	}
	f := e.enqueue(p, &p.frames)
	f.header = header{kind: frameHelp, context: op.peerID, word: e.register(op), shape: op.Word}
	f.announcement = announcement{bytes: uint64(n), region: rest}
	f.payload = f.announcement.wire()
	e.pushFrames(p)
	// If either part fails, frameHelped starts the message again in frames.
	if op.state = divided; reader.Read(p.rank, op.region, dst[:n]) {
		op.moved = n
	}
	return true
}

// copied completes a receive whose data has come, in frames or directly.
func (e *Engine) copied(op *Op, frames bool) {
	if op.began != 0 {
		t, _ := e.peer(op.Got.Peer).trialFor(op)
		t.Record(!frames, op.Got.Bytes, now()-op.began)
	}
	e.complete(op, nil)
}

// help writes the part of a send that its receiver has left to it.
func (e *Engine) help(op *Op) {
	var written uint64
	if reader := e.peer(op.Peer).route.reader; reader != nil && reader.Write(op.Peer, op.region, op.Buffer.Data[op.moved:]) {
		written = 1
	}
	op.moved = 0
	e.reply(op.Peer, frameHelped, op.peerID, written)
}
