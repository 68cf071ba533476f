package codec

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// An Encoder collects the encoding of one value.
type Encoder struct {
	buf   []byte
	start int // where the value begins in buf
	err   error
	depth int
	// marks[i] is the reference at depth 1<<i on the path to the current value.
	// Comparing each reference with the last mark finds a cycle within a few
	// laps (Brent's method), long before MaxDepth copies of it fill the memory.
	marks []reference
}

// A reference identifies what a pointer, slice or map refers to.
type reference struct {
	target any // a typed pointer, since a struct and its first field share an address
	length int
}

// NewEncoder returns an encoder that appends to buf.
func NewEncoder(buf []byte) *Encoder { return &Encoder{buf: buf, start: len(buf)} }

// Finish returns the results of [Codec.Append].
func (e *Encoder) Finish() ([]byte, error) {
	if e.err != nil {
		return e.buf[:e.start], e.err
	}
	return e.buf, nil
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
	e.buf = append(e.buf, memory(unsafe.SliceData(s), len(s))...)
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
	e.buf = append(e.buf, data...)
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

// EnterPointer steps through a pointer of a recursive type. If it reports true,
// [Encoder.Leave] must follow; if not, the value is cyclic or too deep.
func EnterPointer[T any](e *Encoder, p *T) bool {
	return e.enter(reference{p, -1})
}

// EnterSlice is [EnterPointer] for a slice.
func EnterSlice[S ~[]E, E any](e *Encoder, s S) bool {
	return e.enter(reference{unsafe.SliceData(s), len(s)})
}

// EnterMap is [EnterPointer] for a map.
func EnterMap[M ~map[K]V, K comparable, V any](e *Encoder, m M) bool {
	return e.enter(reference{target: *(*unsafe.Pointer)(unsafe.Pointer(&m))})
}

// markedDepth is the depth from which cycles are sought, so that shallow values pay nothing.
const markedDepth = 16

func (e *Encoder) enter(ref reference) bool {
	if e.err != nil {
		return false
	}
	if e.depth++; e.depth < markedDepth {
		return true
	}
	if e.marks == nil {
		e.marks = make([]reference, bits.Len(MaxDepth))
	}
	mark := &e.marks[bits.Len(uint(e.depth))-1]
	switch {
	case e.depth > MaxDepth:
		e.failf("it is cyclic, or nested more than %d deep", MaxDepth)
	case e.depth&(e.depth-1) == 0:
		*mark = ref
	case *mark == ref:
		e.failf("it is cyclic")
	}
	return e.err == nil
}

// Leave ends the step that [EnterPointer], [EnterSlice] or [EnterMap] began.
func (e *Encoder) Leave() { e.depth-- }
