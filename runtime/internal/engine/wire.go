package engine

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
)

// A frameKind says what a frame means. Where it has no envelope or heading, the header's
// context and word are the operands a and b.
type frameKind uint32

const (
	frameMessage     frameKind = iota + 1 // an envelope, and the message as payload
	frameAnnounce                         // an envelope, and an announcement as payload
	frameFetch                            // send the data of your a to my b
	frameFetchPieces                      // the same, in frames even where there are streams
	frameHelp                             // write part of your a to my b; an announcement as payload says which, and where
	frameHelped                           // that part of your a is written, unless b is 0
	frameData                             // the next piece of your a
	frameDone                             // your a is complete
	frameCancel                           // forget the announcement of my a, if it is unmatched
	frameCanceled                         // your a is forgotten
	frameCredit                           // a bytes of your budget are free again
	frameFlush                            // answer frameDone for my a
	framePiece                            // a heading, and a piece of a post as payload
	frameLastPiece                        // the same, for the last piece
	frameControl                          // a piece of a control message, the last if a is 0
)

// A header is the engine's reading of a [transport.Header], in the byte order of the machine.
type header struct {
	context uint64
	word    uint64
	shape   uint64
	tag     int32
	rank    int32
	site    site.Site
	kind    frameKind
}

var _ [transport.HeaderSize]byte = [unsafe.Sizeof(header{})]byte{}

func (h *header) wire() *transport.Header { return (*transport.Header)(unsafe.Pointer(h)) }

// read sets m to describe the message that a peer has sent with a header.
func (m *Envelope) read(peer int, h *header, bytes int) {
	m.Peer, m.Rank, m.Tag, m.Bytes, m.Shape, m.Word, m.Site = peer, int(h.rank), int(h.tag), bytes, h.shape, h.word, h.site
}

func (op *Op) channel() channel { return op.Class.in(op.Context) }

// An announcement stands in for the data of a message that is not sent at once.
type announcement struct {
	id     uint64
	bytes  uint64
	region transport.Region
	pieces uint32 // 1 if the data must come in frames, and not as a stream
	sender uint32 // its [transport.Attendance]
}

const announcementSize = int(unsafe.Sizeof(announcement{}))

func (a *announcement) wire() []byte { return (*[announcementSize]byte)(unsafe.Pointer(a))[:] }

// The budgets for unreceived messages: what all senders together may have at a rank,
// and the limits of one sender's share.
const (
	totalBudget = 64 << 20
	maxBudget   = 16 << 20
	minBudget   = 16 << 10
)
