package engine

// A matcher holds the receives that wait for messages, and the messages that wait for receives.
//
// A receive is filed under its own key, wildcards and all, and a message looks under the four
// keys that could match it. A message is filed under all four, and a receive looks under one.
type matcher struct {
	receives  table[Op]
	probes    table[Op]
	wildcards int // the receives that have one

	kept      table[Message]
	announced map[messageID]*Message // the kept messages that their senders may cancel
	aside     map[*Message]struct{}  // those that a Take has matched
	discarded map[channel]bool       // those given to Discard
	arrivals  uint64
	idle      []*Message
}

// A Message has arrived, or been announced, and is not yet received.
type Message struct {
	Envelope
	channel      channel
	order        uint64
	data         []byte
	announcement announcement
	links        [patterns]link[Message]
}

type messageID struct {
	peer int
	id   uint64
}

func keyOf(ch channel, peer, tag int) key {
	if !ch.traits().Tagged {
		tag = 0
	}
	return key{ch, int32(peer), int32(tag)}
}

// patterns is the number of ways to put wildcards in a key.
const patterns = 4

// pattern returns the i-th key that matches a message with key k. The first is k itself.
func (k key) pattern(i int) key {
	if i&1 != 0 {
		k.peer = AnySource
	}
	if i&2 != 0 {
		k.tag = AnyTag
	}
	return k
}

// patterns returns how many keys can match a message with key k.
func (k key) patterns() int {
	if !k.channel.traits().Tagged {
		return 1
	}
	return patterns
}

func (k key) wild() bool { return k.peer == AnySource || k.tag == AnyTag }

func (m *matcher) post(op *Op) {
	op.state = posted
	k := keyOf(op.channel(), op.Peer, op.Tag)
	if op.Kind == Probe {
		m.probes.add(&op.link, k, op)
		return
	}
	if k.wild() {
		m.wildcards++
	}
	m.receives.add(&op.link, k, op)
}

func (m *matcher) unpost(op *Op) {
	if op.Kind == Probe {
		m.probes.remove(&op.link)
		return
	}
	if op.link.key.wild() {
		m.wildcards--
	}
	m.receives.remove(&op.link)
}

// findPosted returns the oldest receive that matches a message, or nil.
func (m *matcher) findPosted(k key) *Op {
	oldest := m.receives.first(k)
	for i := 1; m.wildcards > 0 && i < k.patterns(); i++ {
		if op := m.receives.first(k.pattern(i)); op != nil && (oldest == nil || op.order < oldest.order) {
			oldest = op
		}
	}
	return oldest
}

// takeProbe removes and returns a probe that matches a message, or nil.
func (m *matcher) takeProbe(k key) *Op {
	for i := 0; m.probes.n > 0 && i < k.patterns(); i++ {
		if op := m.probes.first(k.pattern(i)); op != nil {
			m.unpost(op)
			return op
		}
	}
	return nil
}

// findKept returns the oldest message that op matches, or nil.
func (m *matcher) findKept(op *Op) *Message {
	return m.kept.first(keyOf(op.channel(), op.Peer, op.Tag))
}

func (m *matcher) keep(msg *Message, k key) {
	msg.channel = k.channel
	for i := range k.patterns() {
		m.kept.add(&msg.links[i], k.pattern(i), msg)
	}
	if id := msg.announcement.id; id != 0 {
		m.announced[messageID{msg.Peer, id}] = msg
	}
}

func (m *matcher) unkeep(msg *Message) {
	for i := range msg.links[0].key.patterns() {
		m.kept.remove(&msg.links[i])
	}
	if id := msg.announcement.id; id != 0 {
		delete(m.announced, messageID{msg.Peer, id})
	}
}

// maxIdleMessages bounds the messages, with their memory, that are kept for reuse.
const maxIdleMessages = 32

func (m *matcher) newMessage(got *Envelope, data []byte, a *announcement) *Message {
	var msg *Message
	if n := len(m.idle); n > 0 {
		msg, m.idle = m.idle[n-1], m.idle[:n-1]
	} else {
		msg = new(Message)
	}
	m.arrivals++
	msg.Envelope, msg.order, msg.data = *got, m.arrivals, append(msg.data[:0], data...)
	if msg.announcement.id = 0; a != nil {
		msg.announcement = *a
	}
	return msg
}

func (m *matcher) recycle(msg *Message) {
	if len(m.idle) < maxIdleMessages {
		m.idle = append(m.idle, msg)
	}
}
