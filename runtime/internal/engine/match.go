package engine

import (
	"cmp"
	"maps"
	"slices"
	"unsafe"
)

// A matcher holds the receives that wait for messages, and the messages that wait for receives.
//
// A receive is filed under its own key, wildcards and all, and a message looks under the keys
// that could match it. A message is filed under each pattern that a receive has ever had, and
// a receive looks under its own.
type matcher struct {
	receives  table
	probes    table
	wildcards int   // the receives that have one
	spanning  []*Op // those of them with a [Span], oldest first

	kept      [patterns]table
	wanted    []pattern // those of kept, besides exact, that are in use
	keptCount int
	announced map[messageID]*Message // the kept messages that their senders may cancel
	aside     map[*Message]struct{}  // those that a Take has matched
	discarded map[channel]bool       // those given to Discard
	arrivals  uint64
	idle      []*Message
}

type messageID struct {
	peer int
	id   uint64
}

func opAt(e *entry) *Op { return (*Op)(unsafe.Pointer(e)) }

func (m *matcher) post(op *Op) {
	op.state, op.key = posted, keyOf(op.channel(), op.Peer, op.Tag)
	if op.Kind == Probe {
		m.probes.add(&op.entry)
		return
	}
	if op.key.pattern() != exact {
		if m.wildcards++; op.span() != nil {
			m.spanning = append(m.spanning, op)
		}
	}
	m.receives.add(&op.entry)
}

func (m *matcher) unpost(op *Op) {
	if op.Kind == Probe {
		m.probes.remove(&op.entry)
		return
	}
	if op.key.pattern() != exact {
		m.wildcards--
		m.spanning = slices.DeleteFunc(m.spanning, func(other *Op) bool { return other == op })
	}
	m.receives.remove(&op.entry)
}

// findPosted returns the oldest receive that matches a message, or nil.
func (m *matcher) findPosted(k key) *Op {
	oldest := m.receives.first(k)
	for p := exact + 1; m.wildcards > 0 && p < patterns; p++ {
		if e := m.receives.first(k.as(p)); e != nil && (oldest == nil || e.order < oldest.order) {
			oldest = e
		}
	}
	return opAt(m.findSpanning(k, oldest))
}

// takePosted is findPosted, and unposts the receive.
func (m *matcher) takePosted(k key) *Op {
	op := m.findPosted(k)
	if op != nil {
		m.unpost(op)
	}
	return op
}

// takeProbe removes and returns a probe that matches a message, or nil.
func (m *matcher) takeProbe(k key) *Op {
	for p := exact; m.probes.queues > 0 && p < patterns; p++ {
		if op := opAt(m.probes.first(k.as(p))); op != nil {
			m.unpost(op)
			return op
		}
	}
	return nil
}

// findKept returns the oldest message that a receive with key k matches, or nil.
func (m *matcher) findKept(k key) *Message {
	if m.keptCount == 0 {
		return nil
	}
	p := k.pattern()
	if m.kept[p].pattern != p {
		m.index(p)
	}
	return messageAt(m.kept[p].first(k))
}

// index starts to file messages under a pattern.
func (m *matcher) index(p pattern) {
	m.kept[p].pattern, m.wanted = p, append(m.wanted, p)
	for _, e := range slices.SortedFunc(m.kept[exact].all(), byOrder) {
		m.kept[p].add(e)
	}
}

func byOrder(a, b *entry) int { return cmp.Compare(a.order, b.order) }

func (m *matcher) keep(msg *Message) {
	m.keptCount++
	m.kept[exact].add(&msg.entry)
	for _, p := range m.wanted {
		m.kept[p].add(&msg.entry)
	}
	if a := msg.announcement(); a != nil && a.id != 0 {
		m.announced[messageID{msg.peer(), a.id}] = msg
	}
}

func (m *matcher) unkeep(msg *Message) {
	m.keptCount--
	m.kept[exact].remove(&msg.entry)
	for _, p := range m.wanted {
		m.kept[p].remove(&msg.entry)
	}
	if a := msg.announcement(); a != nil {
		delete(m.announced, messageID{msg.peer(), a.id})
	}
}

// unreceived returns the messages that are kept or set aside, oldest first.
func (m *matcher) unreceived() []*Message {
	var messages []*Message
	for e := range m.kept[exact].all() {
		messages = append(messages, messageAt(e))
	}
	for msg := range m.aside {
		messages = append(messages, msg)
	}
	slices.SortFunc(messages, func(a, b *Message) int { return byOrder(&a.entry, &b.entry) })
	return messages
}

// foremost is unreceived for the first message of each envelope, and for a bounded number.
func (m *matcher) foremost() []*Message {
	const limit = 1024
	messages := slices.Collect(maps.Keys(m.aside))
	trim := func() {
		slices.SortFunc(messages, func(a, b *Message) int { return byOrder(&a.entry, &b.entry) })
		messages = messages[:min(len(messages), limit)]
	}
	for _, head := range m.kept[exact].heads {
		if head == nil {
			continue
		}
		if messages = append(messages, messageAt(head)); len(messages) >= 4*limit {
			trim()
		}
	}
	trim()
	return messages
}
