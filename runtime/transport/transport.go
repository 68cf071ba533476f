// Package transport defines how bytes travel between ranks.
//
// A [Transport] carries frames, each a fixed header and a bounded payload, in order and
// without loss. It knows nothing of tags, communicators or types: matching, flow control
// and collectives are built once, above it. It has no goroutine on the path of a message
// either. The goroutine that waits for a message polls for it, and only when it gives up
// and sleeps does it ask to be woken.
//
// A transport makes itself known with [Register], and package transporttest holds the
// suite that every one must pass. Programs that only use package mpi never need this one.
package transport

import "context"

// HeaderSize is the length of a frame's header.
const HeaderSize = 40

// A Header is the fixed part of a frame. Transports carry it unread.
type Header [HeaderSize]byte

// A Transport is one rank's end of a network. Peers are ranks of the whole job, and never
// the rank itself.
//
// No two methods are called at the same time, and none but Connect and Close may wait for
// a peer. Unless a method says otherwise, it keeps none of its arguments after it returns.
type Transport interface {
	// Connect finishes start-up. Every rank has by now opened this transport, and what it
	// put in the job can be got. If Connect fails on any rank, all of them call Close.
	Connect(ctx context.Context) error

	// Limits returns the transport's sizes, which are the same on all ranks that it connects.
	Limits() Limits

	// Send takes a whole frame, or reports false and takes nothing if there is no room for it
	// now. A frame that it took arrives without further calls by this rank. A frame for a peer
	// that has closed or was lost is taken and dropped.
	Send(peer int, h *Header, payload []byte) bool

	// Poll gives sink a bounded number of frames and events, and reports whether it moved
	// anything. It is called in a tight loop, so it must be cheap when idle.
	Poll(sink Sink) bool

	// Arm asks for one call of [Config.Wake] as soon as Poll has work, or there may be room
	// at a peer whose last Send was refused. It may report false instead if that is so already.
	// Other methods are still called while the transport is armed, and needless calls of Wake
	// are harmless.
	Arm() bool

	// Close releases everything. If graceful, it first makes sure that the frames that Send
	// took will arrive, and peers do not see this rank as lost. It does not wait for peers to
	// call Close.
	Close(graceful bool) error
}

// Limits are the sizes that suit a transport.
type Limits struct {
	// Payload is the most that one frame carries, at least 1024 bytes.
	Payload int
	// Eager is the longest message worth sending before its receive is posted; at most Payload.
	Eager int
}

// A Sink takes what a transport receives. Its methods are called only from Poll, and call
// no method of the transport.
type Sink interface {
	// Frame delivers a frame. The header and the payload are valid only during the call.
	Frame(peer int, h *Header, payload []byte)
	// Streamed says that this rank's side of a [Streamer]'s stream is complete.
	Streamed(id uint64)
	// Lost says that peer ended without a graceful Close, or can no longer be reached.
	Lost(peer int, cause error)
}

// A Streamer is a Transport that moves a long message straight between the two ranks' buffers,
// with both taking part. Without it, a long message is cut into frames.
//
// A stream is not empty, and need not keep its order with frames or other streams. The transport
// keeps the memory until it calls [Sink.Streamed], and touches it only during calls of its own
// methods. Poll drives streams, and Arm covers their progress.
type Streamer interface {
	Transport
	// Expect names the place for a stream from peer, before peer starts it. The id is not zero,
	// and unique among this rank's unfinished streams in both directions.
	Expect(peer int, id uint64, dst []byte)
	// Stream sends src, which is as long as dst, to the stream that peer expects as peerID.
	// It is reported to this rank's sink as id.
	Stream(peer int, id, peerID uint64, src []byte)
	// Abandon lets go of the memory of all unfinished streams, because the job has failed.
	// Frames sent afterwards may be dropped.
	Abandon()
}

// A Peeker is a Transport whose next frame from a peer can be looked at within nanoseconds.
// Its Send may be given a payload that lies on a stack, and so stores no pointer to it.
type Peeker interface {
	Transport
	// Peek returns the frame that Poll would next deliver from peer, or nil. It is valid
	// until the next call of a method, and its header is aligned to 8 bytes.
	Peek(peer int) (*Header, []byte)
	// Skip drops the frame that Peek has just returned.
	Skip(peer int)
}

// A Region tells a peer where to find some memory of this rank.
type Region [3]uint64

// Attendance says what a sender does while its message is being copied.
type Attendance uint8

const (
	Absent Attendance = iota // it may compute, or share its core with the receiver
	Busy                     // it polls, and has other messages to move
	Idle                     // it polls, and has nothing else to do
)

// A Reader is a Transport whose ranks can copy from and to each other's memory unaided.
// When Read or Write reports false, the message travels as frames.
type Reader interface {
	Transport
	// Expose describes src, which stays unchanged until the peer has read or declined it.
	Expose(src []byte, sender Attendance) Region
	// Divide shares the copying of an exposed region to dst, which is as long. This rank is to read
	// dst[:n]. If that is not all, the sender is to write the rest to the region returned.
	Divide(from Region, dst []byte) (n int, rest Region)
	// Read fills dst from the start of a region that peer exposed. It reports false
	// if it can't, if frames would be faster, or if the region is zero.
	Read(peer int, from Region, dst []byte) bool
	// Write copies src to a region that peer's Divide returned, or reports false.
	Write(peer int, to Region, src []byte) bool
	// Revoke voids the regions that this rank has handed out so far. A Read of one that has not
	// returned yet reports false, and so does a Write that has not begun, which writes nothing.
	// Revoke reports false while a peer is still in a Write to this rank.
	Revoke() bool
}

// A Job is what a transport may know of the job that it serves.
// Its methods may be called from any goroutine.
type Job interface {
	Rank() int
	Size() int
	// Launcher names what started the job.
	Launcher() string
	// ID returns a name for the job that is unique and safe to show.
	ID() string
	// Secret returns random bytes that only the job's ranks know.
	Secret() []byte
	// Hosts returns the number of hosts, and Host the number of a rank's host.
	Hosts() int
	Host(rank int) int
	// LocalRanks returns the ranks of this host in rising order.
	LocalRanks() []int
	// InProcess reports whether all ranks live in this process. If so, Shared returns the
	// value that they hold in common under key.
	InProcess() bool
	Shared(key string, create func() any) any
	// Put publishes a value during Open, under a key of up to 32 letters, digits and dots.
	Put(key string, value []byte) error
	// Get asks the launcher for a value that rank put. It works from Connect on.
	Get(rank int, key string) ([]byte, error)
}

// Config is what a transport is opened with.
type Config struct {
	Job Job
	// Wake answers [Transport.Arm]. It never blocks, and may be called from any goroutine.
	Wake func()
}
