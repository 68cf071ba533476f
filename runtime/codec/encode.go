package codec

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// An Encoder collects the encoding of one value.
type Encoder struct {
	buf   []byte
	start int // where the value begins in buf
	err   error
	path  *path // nil until a recursive type is met
}

// NewEncoder returns an encoder that appends to buf.
func NewEncoder(buf []byte) *Encoder { return &Encoder{buf: buf, start: len(buf)} }

// Finish returns the results of [Codec.Append].
func (e *Encoder) Finish() ([]byte, error) {
	if e.path != nil || e.err != nil {
		e.end()
	}
	return e.buf, e.err
}

func (e *Encoder) end() {
	if e.path != nil {
		paths.Put(e.path)
		e.path = nil
	}
	if e.err != nil {
		e.buf = e.buf[:e.start]
	}
}

func (e *Encoder) failf(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf("%w: cannot encode the value: %w", errs.ErrBuffer, fmt.Errorf(format, args...))
	}
}

func (e *Encoder) uvarint(n int) {
	for ; n >= 0x80; n >>= 7 {
		e.buf = append(e.buf, byte(n)|0x80)
	}
	e.buf = append(e.buf, byte(n))
}

// Put writes the memory of *v, which must hold no pointer.
func Put[T any](e *Encoder, v *T) {
	e.buf = append(e.buf, unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))...)
}

// PutBool writes a bool.
func PutBool[B ~bool](e *Encoder, v B) {
	var b byte
	if v {
		b = 1
	}
	e.buf = append(e.buf, b)
}

// PutEmpty writes the byte that stands for a value with nothing to encode.
func PutEmpty[T any](e *Encoder, _ *T) { PutBool(e, false) }

// PutString writes a string.
func PutString[S ~string](e *Encoder, s S) {
	e.uvarint(len(s))
	e.buf = append(e.buf, s...)
}

// PutSlice writes a whole slice whose elements hold no pointer.
func PutSlice[S ~[]E, E any](e *Encoder, s S) {
	e.length(len(s), s == nil)
	e.write(memory(unsafe.SliceData(s), len(s)))
}

func (e *Encoder) write(data []byte) { copy(e.extend(len(data)), data) }

// extend adds n bytes for the caller to fill.
func (e *Encoder) extend(n int) []byte {
	e.reserve(n)
	e.buf = e.buf[:len(e.buf)+n]
	return e.buf[len(e.buf)-n:]
}

// reserve makes room for n bytes, with some to spare: append would fit a large
// part exactly, and copy it again for the next byte.
func (e *Encoder) reserve(n int) {
	if n > cap(e.buf)-len(e.buf) {
		e.buf = append(make([]byte, 0, len(e.buf)+max(len(e.buf), n+n/16, 64)), e.buf...)
	}
}

// OpenSlice writes the length of s, and reports whether elements must follow.
func OpenSlice[S ~[]E, E any](e *Encoder, s S) bool {
	e.length(len(s), s == nil)
	return len(s) > 0
}

// OpenMap writes the length of m, and reports whether entries must follow.
func OpenMap[M ~map[K]V, K comparable, V any](e *Encoder, m M) bool {
	e.length(len(m), m == nil)
	return len(m) > 0
}

// OpenPointer writes whether p is nil, and reports whether a value must follow.
func OpenPointer[T any](e *Encoder, p *T) bool {
	PutBool(e, p != nil)
	return p != nil
}

func (e *Encoder) length(n int, isNil bool) {
	if !isNil {
		n++
	}
	e.uvarint(n)
}

// Marshaled writes the results of a method such as MarshalBinary.
func (e *Encoder) Marshaled(data []byte, err error) {
	if err != nil {
		e.failf("%w", err)
		return
	}
	e.uvarint(len(data))
	e.write(data)
}

// Appended writes the output of an AppendBinary method as [Encoder.Marshaled] would.
func (e *Encoder) Appended(appendBinary func([]byte) ([]byte, error)) {
	start := len(e.buf)
	buf, err := appendBinary(append(e.buf, 0)) // most lengths need just this byte
	if err != nil {
		e.failf("%w", err)
		return
	}
	var prefix [binary.MaxVarintLen64]byte
	n := binary.PutUvarint(prefix[:], uint64(len(buf)-start-1))
	buf[start] = prefix[0]
	if n > 1 {
		buf = slices.Insert(buf, start+1, prefix[1:n]...)
	}
	e.buf = buf
}
