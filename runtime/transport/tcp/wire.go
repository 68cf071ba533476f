package tcp

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/transport"
)

// After the handshake a connection carries records. Each begins with a
// little-endian word whose top byte is the kind and whose rest is a size.
const (
	kindFrame   = 1 // a header, then size bytes of payload
	kindChunk   = 2 // the receiver's id of a stream, then size bytes of that stream
	kindGoodbye = 3 // nothing more: the sender has closed gracefully
)

const (
	prefixSize = 4
	idSize     = 8
	maxPayload = 64 << 10
	// maxChunk bounds how long a stream keeps frames off the connection.
	maxChunk = 2 << 20
	// inputSize holds an unfinished frame and at least as much again.
	inputSize = 2 * (prefixSize + transport.HeaderSize + maxPayload)
	// peekSize is how much is read while a chunk may be next: what comes with its prefix is copied.
	peekSize = 2 << 10
)

var (
	errProtocol = errors.New("it sent something that is not a frame")
	errGoodbye  = errors.New("goodbye")
)

func putPrefix(b []byte, kind, size int) { binary.LittleEndian.PutUint32(b, uint32(kind<<24|size)) }

// A decoder turns one peer's bytes into calls of a sink. It holds at most one unfinished frame.
type decoder struct {
	partial   []byte            // the start of a record
	expected  map[uint64][]byte // the unfilled part of each stream
	abandoned bool              // chunks are read and dropped
	stream    uint64            // the stream of the chunk being read
	chunkLeft int
}

func (d *decoder) expect(id uint64, dst []byte) {
	if d.expected == nil {
		d.expected = map[uint64][]byte{}
	}
	d.expected[id] = dst
}

func (d *decoder) abandon() { d.expected, d.abandoned = nil, true }

// A source returns the bytes that have arrived, which may be none.
type source interface{ read([]byte) (int, error) }

// read reads from src once, with buf as scratch space, and returns the number of bytes that came.
func (d *decoder) read(src source, buf []byte, peer int, sink transport.Sink) (int, error) {
	if dst := d.expected[d.stream]; d.chunkLeft > 0 && dst != nil {
		n, err := src.read(dst[:d.chunkLeft])
		d.filled(n, sink)
		return n, err
	}
	held := len(d.partial)
	if held == 0 && len(d.expected) > 0 {
		buf = buf[:peekSize]
	}
	n, err := src.read(buf[held:])
	if n == 0 {
		return 0, err
	}
	copy(buf, d.partial)
	data := buf[:held+n]
	for used := 1; used > 0 && len(data) > 0 && err == nil; data = data[used:] {
		used, err = d.next(data, peer, sink)
	}
	d.partial = append(d.partial[:0], data...)
	return n, err
}

// next takes the first record from data and returns its length, or 0 if it has not all come.
func (d *decoder) next(data []byte, peer int, sink transport.Sink) (int, error) {
	if d.chunkLeft > 0 {
		n := min(d.chunkLeft, len(data))
		copy(d.expected[d.stream], data[:n])
		d.filled(n, sink)
		return n, nil
	}
	if len(data) < prefixSize {
		return 0, nil
	}
	word, body := binary.LittleEndian.Uint32(data), data[prefixSize:]
	switch kind, size := word>>24, int(word&(1<<24-1)); {
	case kind == kindFrame && size <= maxPayload:
		end := transport.HeaderSize + size
		if len(body) < end {
			return 0, nil
		}
		sink.Frame(peer, (*transport.Header)(body), body[transport.HeaderSize:end])
		return prefixSize + end, nil
	case kind == kindChunk && size > 0:
		if len(body) < idSize {
			return 0, nil
		}
		id := binary.LittleEndian.Uint64(body)
		if dst, ok := d.expected[id]; size > len(dst) && (ok || !d.abandoned) {
			return 0, fmt.Errorf("%w: %d bytes of a stream that has room for %d", errProtocol, size, len(dst))
		}
		d.stream, d.chunkLeft = id, size
		return prefixSize + idSize, nil
	case kind == kindGoodbye:
		return 0, errGoodbye
	default:
		return 0, fmt.Errorf("%w: kind %d with %d bytes", errProtocol, kind, size)
	}
}

// filled accounts for n more bytes of the current chunk.
func (d *decoder) filled(n int, sink transport.Sink) {
	d.chunkLeft -= n
	switch dst, ok := d.expected[d.stream]; {
	case !ok:
	case len(dst) > n:
		d.expected[d.stream] = dst[n:]
	default:
		delete(d.expected, d.stream)
		sink.Streamed(d.stream)
	}
}
