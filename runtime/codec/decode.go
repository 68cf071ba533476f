package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"time"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// A Decoder reads the encoding of one value.
type Decoder struct {
	buf   []byte
	off   int
	err   error
	depth int
	// unclaimed is the input that no allocation has been justified by yet. Each
	// byte justifies one, so nested lengths can't all claim the same bytes, and
	// the memory that bad input costs is linear in its size.
	unclaimed int
	maps      []madeMap
	zone      *time.Location // that of the last time with a fixed one
}

// NewDecoder returns a decoder that reads data.
func NewDecoder(data []byte) *Decoder {
	return &Decoder{buf: data, unclaimed: len(data)}
}

// Finish returns the result of [Codec.Parse].
func (d *Decoder) Finish() error {
	if d.off < len(d.buf) || d.maps != nil {
		d.check()
	}
	return d.err
}

func (d *Decoder) check() {
	if left := len(d.buf) - d.off; left > 0 {
		d.failf("%d bytes follow the value", left)
	}
	d.checkMaps()
}

func undecodable(format string, args ...any) error {
	return fmt.Errorf("%w: cannot decode the message: %w", errs.ErrType, fmt.Errorf(format, args...))
}

// These are made in advance so that the compiler inlines the functions that find them.
var (
	errShort   = undecodable("it ends inside a value")
	errNotBool = undecodable("a bool is missing, or neither 0 nor 1")
)

func (d *Decoder) fail(err error) {
	if d.off = len(d.buf); d.err == nil {
		d.err = err
	}
}

func (d *Decoder) failf(format string, args ...any) {
	if d.err == nil {
		d.fail(undecodable(format, args...))
	}
}

// take returns the next n bytes, or nil if there are fewer.
func (d *Decoder) take(n int) []byte {
	if n > len(d.buf)-d.off {
		d.fail(errShort)
		return nil
	}
	d.off += n
	return d.buf[d.off-n : d.off : d.off]
}

func (d *Decoder) uvarint() int {
	if d.off < len(d.buf) && d.buf[d.off] < 0x80 {
		d.off++
		return int(d.buf[d.off-1])
	}
	n, size := binary.Uvarint(d.buf[d.off:])
	switch {
	case size == 0:
		d.fail(errShort)
		return 0
	case size < 0 || n > math.MaxInt:
		d.failf("a length overflows")
		return 0
	}
	d.off += size
	return int(n)
}

// claim reports whether the input can hold n entries of at least size bytes each.
func (d *Decoder) claim(n, size int) bool {
	overflow, need := bits.Mul(uint(n), uint(size))
	if overflow != 0 || need > uint(min(d.unclaimed, len(d.buf)-d.off)) {
		d.failf("it is too short for the %d entries that it announces", n)
		return false
	}
	d.unclaimed -= int(need)
	return true
}

// length reads the length of a slice or map, and reports whether to make one.
func (d *Decoder) length(size int) (int, bool) {
	n := d.uvarint() - 1
	return n, n >= 0 && d.claim(n, size)
}

// Get reads the memory of *v, which must hold no pointer.
func Get[T any](d *Decoder, v *T) {
	if data := d.take(int(unsafe.Sizeof(*v))); data != nil {
		copy(unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)), data[:unsafe.Sizeof(*v)])
	}
}

// GetBool reads a bool.
func GetBool[B ~bool](d *Decoder, v *B) { *v = B(d.bool()) }

// GetEmpty reads the byte that stands for a value with nothing to encode.
func GetEmpty[T any](d *Decoder, _ *T) { d.bool() }

func (d *Decoder) bool() bool {
	if d.off < len(d.buf) && d.buf[d.off] <= 1 {
		d.off++
		return d.buf[d.off-1] == 1
	}
	d.fail(errNotBool)
	return false
}

// GetString reads a string.
func GetString[S ~string](d *Decoder, v *S) { *v = S(d.bytes()) }

func (d *Decoder) bytes() []byte {
	if data := d.buf[d.off:]; len(data) > 0 && data[0] < 0x80 && int(data[0]) < len(data) {
		d.off += 1 + int(data[0])
		return data[1 : 1+int(data[0])]
	}
	return d.take(d.uvarint())
}

// GetSlice reads a whole slice whose elements hold no pointer.
func GetSlice[S ~[]E, E any](d *Decoder, v *S) {
	size := int(unsafe.Sizeof((*v)[0]))
	n, ok := d.length(size)
	if !ok {
		return
	}
	*v = make(S, n)
	copy(memory(unsafe.SliceData(*v), n), d.take(n*size))
}

// MakeSlice reads a length, makes the slice, and reports whether elements
// follow. The encoding of an element takes at least size bytes.
func MakeSlice[S ~[]E, E any](d *Decoder, v *S, size int) bool {
	n, ok := d.length(size)
	if ok {
		*v = make(S, n)
	}
	return ok && n > 0
}

// MakeMap reads a length, makes the map, and returns how many entries follow.
// The encoding of an entry takes at least size bytes.
func MakeMap[M ~map[K]V, K comparable, V any](d *Decoder, v *M, size int) int {
	n, ok := d.entries(size)
	if !ok {
		return 0
	}
	*v = make(M, n)
	d.watch(*v, n)
	return n
}

// entries is length for a map.
func (d *Decoder) entries(size int) (int, bool) {
	n, ok := d.length(size)
	if ok && size == 0 && n > 1 {
		d.failf("it announces %d keys of a type that has one value", n)
		return 0, false
	}
	return n, ok
}

// Entry returns a zero key and value for a map, whose types generated code may be unable to name.
func Entry[M ~map[K]V, K comparable, V any](M) (key K, value V) { return key, value }

// MakePointer reads whether a pointer is nil, allocates its value if it is not,
// and reports whether that follows. Its encoding takes at least size bytes.
func MakePointer[P ~*T, T any](d *Decoder, v *P, size int) bool {
	if !d.bool() || !d.claim(1, size) {
		return false
	}
	*v = new(T)
	return true
}

// Unmarshal passes the output of a marshaler to a method such as UnmarshalBinary.
// That gets a copy, which it may keep without holding on to the whole message.
func (d *Decoder) Unmarshal(unmarshal func([]byte) error) {
	if data := d.bytes(); d.err == nil {
		if err := unmarshal(bytes.Clone(data)); err != nil {
			d.failf("%w", err)
		}
	}
}

// Enter steps into a pointer, slice or map of a recursive type. If it reports
// true, [Decoder.Leave] must follow.
func (d *Decoder) Enter() bool {
	if d.depth++; d.depth > MaxDepth {
		d.failf("it is nested more than %d deep", MaxDepth)
	}
	return d.err == nil
}

// Leave ends the step that [Decoder.Enter] began.
func (d *Decoder) Leave() { d.depth-- }
