//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"encoding/binary"

	"github.com/mpivet/mpivet/runtime/transport"
)

// A frame carries its own source and length, since each ABI lays MPI_Status out differently:
//
//	source rank (4 bytes), length (2), kind (1), changes (1), words of the header, payload
//
// changes has a bit for each word of the header that differs from the last frame's between the two
// ranks, and only those are sent. A short message then fits one cache line with the library's own header.
const (
	prefixSize = 8
	wordSize   = 8
	maxFrame   = prefixSize + transport.HeaderSize + maxPayload
)

var order = binary.LittleEndian

// encode returns a frame in buf, and makes h the last header.
func encode(buf []byte, source, kind int, h, last *transport.Header, payload []byte) []byte {
	n, changes := prefixSize, 0
	for i := range transport.HeaderSize / wordSize {
		if word := order.Uint64(h[i*wordSize:]); word != order.Uint64(last[i*wordSize:]) {
			order.PutUint64(last[i*wordSize:], word)
			order.PutUint64(buf[n:], word)
			n, changes = n+wordSize, changes|1<<i
		}
	}
	order.PutUint64(buf, uint64(changes<<56|kind<<48|len(payload)<<32|source))
	return buf[:n+copy(buf[n:], payload)]
}

func (t *transfer) source() int { return int(order.Uint32(t.buf)) }
func (t *transfer) kind() int   { return int(t.buf[6]) }

// decode sets the header and the payload of a frame that has arrived, and makes its header the last.
func (t *transfer) decode(last *transport.Header) {
	rest := t.buf[prefixSize:]
	for i, changes := 0, t.buf[7]; changes != 0; i, changes = i+1, changes>>1 {
		if changes&1 != 0 {
			order.PutUint64(last[i*wordSize:], order.Uint64(rest))
			rest = rest[wordSize:]
		}
	}
	t.header, t.payload = *last, rest[:order.Uint16(t.buf[4:])]
}
