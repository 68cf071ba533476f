package engine

import (
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Message has arrived, or been announced, and is not yet received.
// A rank may hold hundreds of thousands, so it is packed into 128 bytes.
type Message struct {
	entry
	shape, word uint64
	rank        int32 // or in a class without tags, whose ranks nobody reads, the tag
	site        site.Site
	memory      *byte // of its data, or its announcement
	size, room  int32 // size is onlyAnnounced if it has no data
}

const onlyAnnounced = -1

// cost returns what a message of n bytes takes from a budget: a bound on the memory for
// it, its place in the tables, and its data as the allocator rounds that up.
func cost(n int) int {
	const fixed = int(unsafe.Sizeof(Message{})) + 30
	if n <= 8 {
		return fixed + 8
	}
	return fixed + (n+n/4+15)&^15
}

func messageAt(e *entry) *Message { return (*Message)(unsafe.Pointer(e)) }

func (m *Message) peer() int { return int(m.key.peer) }

// data returns the message's bytes, or none if it was only announced.
func (m *Message) data() []byte { return unsafe.Slice(m.memory, max(m.size, 0)) }

// announcement returns what stands in for the data, or nil if that is here.
func (m *Message) announcement() *announcement {
	if m.size != onlyAnnounced {
		return nil
	}
	return (*announcement)(unsafe.Pointer(m.memory))
}

func (m *Message) describe(got *Envelope) {
	got.Peer, got.Rank, got.Tag, got.Bytes = m.peer(), int(m.rank), int(m.key.tag), int(m.size)
	got.Shape, got.Word, got.Site = m.shape, m.word, m.site
	if !m.key.channel.traits().Tagged {
		got.Tag = int(m.rank)
	}
	if a := m.announcement(); a != nil {
		got.Bytes = int(a.bytes)
	}
}

// maxIdleMessages bounds the messages, with their memory, that are kept for reuse.
const maxIdleMessages = 64

func (m *matcher) newMessage(ch channel, got *Envelope, data []byte, a *announcement) *Message {
	var msg *Message
	if n := len(m.idle); n > 0 {
		msg, m.idle = m.idle[n-1], m.idle[:n-1]
	} else {
		msg = new(Message)
	}
	msg.key, msg.order = keyOf(ch, got.Peer, got.Tag), m.arrivals
	msg.shape, msg.word, msg.rank, msg.site, msg.size = got.Shape, got.Word, int32(got.Rank), got.Site, int32(len(data))
	if !ch.traits().Tagged {
		msg.rank = int32(got.Tag)
	}
	if a != nil {
		data, msg.size = a.wire(), onlyAnnounced
	}
	// Old memory may be far more than the budget allows for, which only a few messages may get away with.
	if int(msg.room) < len(data) || m.keptCount > maxIdleMessages && int(msg.room) > len(data)+len(data)/8+8 {
		memory := slices.Grow([]uint64(nil), (len(data)+7)/8)
		msg.memory, msg.room = (*byte)(unsafe.Pointer(unsafe.SliceData(memory))), int32(8*cap(memory))
	}
	copy(unsafe.Slice(msg.memory, len(data)), data)
	return msg
}

func (m *matcher) recycle(msg *Message) {
	if len(m.idle) < maxIdleMessages {
		m.idle = append(m.idle, msg)
	}
}
