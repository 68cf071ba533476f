package engine

import "slices"

// A Span, as the Note of a Take with AnyTag, lists further contexts whose messages it matches.
// One sender's messages are taken in the order sent, whatever their contexts.
type Span []uint64

func (op *Op) span() Span {
	span, _ := op.Note.(Span)
	return span
}

// Context returns the context in which the message was sent.
func (m *Message) Context() uint64 { return m.key.channel.context() }

// findSpanning returns the oldest posted operation whose span has a message, if it is older than other.
func (m *matcher) findSpanning(k key, other *entry) *entry {
	for _, op := range m.spanning {
		if (op.Peer == AnySource || op.Peer == int(k.peer)) && k.channel.class() == op.Class &&
			slices.Contains(op.span(), k.channel.context()) && (other == nil || op.order < other.order) {
			return &op.entry
		}
	}
	return other
}

// findFor returns the message that a receive or a probe is to get, or nil.
func (e *Engine) findFor(op *Op) *Message {
	if e.choose == nil || op.Peer != AnySource {
		return e.findFrom(op, op.Peer)
	}
	// Any sender's first message may be the first to arrive.
	var firsts []*Message
	for peer := range e.job.Size() {
		if m := e.findFrom(op, peer); m != nil {
			firsts = append(firsts, m)
		}
	}
	if firsts == nil {
		return nil
	}
	return firsts[e.choose(len(firsts))]
}

// findFrom returns the oldest message from peer that op matches, or nil.
func (m *matcher) findFrom(op *Op, peer int) *Message {
	oldest := m.findKept(keyOf(op.channel(), peer, op.Tag))
	for _, context := range op.span() {
		if msg := m.findKept(keyOf(op.Class.in(context), peer, AnyTag)); msg != nil && (oldest == nil || msg.order < oldest.order) {
			oldest = msg
		}
	}
	return oldest
}

// chooseDone returns the index of any of the operations that are complete, of which there is one.
func (e *Engine) chooseDone(ops []*Op) int {
	var complete []int
	for i, op := range ops {
		if op.state == done {
			complete = append(complete, i)
		}
	}
	return complete[e.choose(len(complete))]
}
