package exchange

import "github.com/mpivet/mpivet/runtime/internal/engine"

// A link is an exchange's traffic with one other rank.
type link struct {
	exchange *Exchange
	peer     int // a rank of the job
	out, in  sequence
	room     []byte // for packing one piece

	sent, arrived bool   // the posts of the current run
	word          uint64 // of the one that arrived
	next          int    // the offset of the peer's next piece

	// The peer's post for the run that this rank has yet to start.
	early     []byte
	earlyDone bool
	earlyWord uint64

	left error // why the peer will post no more
}

// Piece implements [engine.Source].
func (k *link) Piece(_, n int) []byte { return k.out.next(k.room[:n]) }

// Sent implements [engine.Source].
func (k *link) Sent(l *engine.Locked) {
	k.sent = true
	k.exchange.advance(l)
}

// begin readies k to receive in the current run.
func (k *link) begin(l *engine.Locked) {
	k.in.rewind()
	k.in.store(k.early)
	k.arrived, k.word, k.early, k.earlyDone = k.earlyDone, k.earlyWord, k.early[:0], false
	if k.arrived {
		k.exchange.advance(l)
	} else if k.left != nil {
		l.Finish(k.exchange.op, k.left)
	}
}

// receive takes a piece of data, and reports whether it is the one that had to come.
func (k *link) receive(l *engine.Locked, p *engine.Piece) bool {
	x, end := k.exchange, p.Offset+len(p.Data)
	if p.Offset != k.next || end > k.in.bytes || p.Last != (end == k.in.bytes) {
		return false
	}
	if k.next = end; p.Last {
		k.next = 0
	}
	switch {
	case p.Arg == x.run+1 && !k.earlyDone:
		k.early, k.earlyDone, k.earlyWord = append(k.early, p.Data...), p.Last, p.Word
	case p.Arg != x.run:
		return false
	case x.op != nil && l.Pending(x.op):
		if k.arrived {
			return false
		}
		if k.in.store(p.Data); p.Last {
			k.arrived, k.word = true, p.Word
			x.advance(l)
		}
	}
	return true
}
