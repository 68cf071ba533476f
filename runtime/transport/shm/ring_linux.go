package shm

import (
	"sync/atomic"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/transport"
)

const (
	lineSize = 64
	// cellSize also keeps apart what different cores write, since they prefetch lines in pairs.
	cellSize   = 2 * lineSize
	inlineSize = cellSize - 8 - transport.HeaderSize
	maxPayload = 8 << 10
	// longPayload is the least that is written by [runs.Overwrite].
	longPayload = 4 << 10
)

// A cell holds a frame's header, and its payload if that is short.
// Up to 16 bytes share the header's cache line.
type cell struct {
	stamp  atomic.Uint32 // the frame's number, counted from 1; written last
	length uint16
	_      uint16
	header transport.Header
	inline [inlineSize]byte
}

// size returns the length of the payload.
func (c *cell) size() int { return int(min(c.length, maxPayload)) }

// A ring's progress is what its reader tells its writer.
type progress struct {
	consumed  atomic.Uint64 // a position
	wantsRoom atomic.Bool   // the writer is going to sleep
	copying   atomic.Bool   // the writer is in a Write to the reader's memory
	_         [cellSize - 16]byte
}

// A position counts a ring's frames and the bytes of its data, modulo 1<<32.
type position struct{ frames, bytes uint32 }

func (p position) pack() uint64 { return uint64(p.frames)<<32 | uint64(p.bytes) }
func unpack(w uint64) position  { return position{uint32(w >> 32), uint32(w)} }

// A ring is one end of a queue of frames with one writer and one reader. Longer payloads lie
// apart from the cells, so that old data can never be mistaken for a stamp.
type ring struct {
	*progress
	cells []cell // both lengths are powers of two
	data  []byte
	next  position
	after position // of the frame that the reader is looking at
	freed position // consumed, as this end last wrote or read it
}

// A ringShape gives the lengths of a ring's parts.
type ringShape struct{ cells, data int }

func (s ringShape) size() int { return s.cells*cellSize + s.data + cellSize }

func (s ringShape) at(memory []byte) ring {
	return ring{
		progress: (*progress)(unsafe.Pointer(&memory[0])),
		cells:    unsafe.Slice((*cell)(unsafe.Pointer(&memory[cellSize])), s.cells),
		data:     memory[cellSize+s.cells*cellSize:][:s.data],
	}
}

func (r *ring) cell() *cell { return r.cellAt(r.next.frames) }

func (r *ring) cellAt(frames uint32) *cell { return &r.cells[int(frames)&(len(r.cells)-1)] }
func (r *ring) dataAt(bytes uint32) *byte  { return &r.data[int(bytes)&(len(r.data)-1)] }

// place returns the memory for the next frame's payload of n bytes, and the position after that frame.
func (r *ring) place(c *cell, n int) ([]byte, position) {
	after := position{r.next.frames + 1, r.next.bytes}
	if n <= inlineSize {
		return c.inline[:n], after
	}
	start := int(after.bytes) & (len(r.data) - 1)
	if start+n > len(r.data) {
		after.bytes += uint32(len(r.data) - start)
		start = 0
	}
	after.bytes += uint32(n+lineSize-1) &^ (lineSize - 1)
	return r.data[start : start+n], after
}

func (r *ring) fits(p position) bool {
	return p.frames-r.freed.frames <= uint32(len(r.cells)) && p.bytes-r.freed.bytes <= uint32(len(r.data))
}

// refresh reports whether the reader has moved since the writer last looked.
func (r *ring) refresh() bool {
	old := r.freed
	r.freed = unpack(r.consumed.Load())
	return r.freed != old
}

// write adds a frame, or reports false if there is no room. It then takes
// the lines that will soon be written out of the reader's cache.
func (r *ring) write(h *transport.Header, payload []byte) bool {
	c := r.cell()
	memory, after := r.place(c, len(payload))
	if !r.fits(after) && (!r.refresh() || !r.fits(after)) {
		return false
	}
	if len(payload) >= longPayload {
		runs.Overwrite(memory, payload)
	} else if len(payload) > 0 {
		copy(memory, payload)
	}
	r.next = after
	ahead, soon := position{after.frames + cellsAhead, after.bytes + dataAhead}, c
	if r.fits(ahead) {
		soon = r.cellAt(ahead.frames - 1)
	}
	c.length = uint16(len(payload))
	if publish(c, h, after.frames, soon); soon != c && inlineSize < len(payload) && len(payload) < longPayload {
		n := (len(payload) + lineSize - 1) &^ (lineSize - 1)
		prefetch(unsafe.Pointer(r.dataAt(ahead.bytes-uint32(n))), n/lineSize)
	}
	return true
}

// How far ahead of itself the writer fetches cells, and data.
const (
	cellsAhead = 4
	dataAhead  = 4 << 10
)

func (r *ring) pending() bool { return r.cell().stamp.Load() == r.next.frames+1 }

// crossed reports whether the reader holds a quarter of the ring. Until then the writer has room for any frame.
func (r *ring) crossed() bool {
	return r.next.frames-r.freed.frames >= uint32(len(r.cells)/4) || r.next.bytes-r.freed.bytes >= uint32(len(r.data)/4)
}

// release gives the writer what has been read, and reports whether it must be woken.
func (r *ring) release() bool {
	r.freed = r.next
	r.consumed.Store(r.next.pack())
	return r.wantsRoom.Load() && r.wantsRoom.Swap(false)
}
