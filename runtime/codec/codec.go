// Package codec holds the primitives from which mpigen builds the encoders and
// decoders of types that are not flat. Programs have no need to call it.
//
// The format has no type information, since all ranks check that they were
// built from the same declaration before they exchange a value:
//
//   - A number, or an array or struct of numbers, is its memory.
//   - A bool is one byte, 0 or 1.
//   - A string, and the output of a marshaler, is a uvarint length and the bytes.
//   - A slice or map is a uvarint, 0 for nil and else the length plus 1, and the entries.
//   - A pointer is a bool, and the value if the pointer is not nil.
//   - Any other array or struct is its elements or fields in order, or
//     one zero byte if it has nothing to encode.
//
// Errors are sticky: after the first, an [Encoder] or [Decoder] stops following
// references, so generated code needs no test after each call.
package codec

import (
	"sync"
	"unsafe"
)

// MaxDepth is how many pointers, slices and maps of a recursive type may lie
// inside one another. It keeps a long chain from overflowing the stack.
const MaxDepth = 100_000

// A Codec is the generated pair of functions for one type.
type Codec[T any] struct {
	Encode func(*Encoder, *T)
	Decode func(*Decoder, *T) // fills in a zero value
}

var (
	encoders = sync.Pool{New: func() any { return new(Encoder) }}
	decoders = sync.Pool{New: func() any { return new(Decoder) }}
)

// Append appends the encoding of *v to buf. On an error, which wraps
// mpi.ErrBuffer, it returns buf as it was.
func (c Codec[T]) Append(buf []byte, v *T) ([]byte, error) {
	e := encoders.Get().(*Encoder)
	e.buf = buf
	c.Encode(e, v)
	out, err := e.buf, e.err
	*e = Encoder{}
	encoders.Put(e)
	if err != nil {
		return buf, err
	}
	return out, nil
}

// Parse replaces *v with the value that data encodes, sharing no memory with
// the old value. On an error, which wraps mpi.ErrType, it leaves *v zero.
func (c Codec[T]) Parse(data []byte, v *T) error {
	var zero T
	*v = zero
	d := decoders.Get().(*Decoder)
	d.buf, d.unclaimed = data, len(data)
	c.Decode(d, v)
	if left := len(d.buf) - d.off; left > 0 {
		d.failf("%d bytes follow the value", left)
	}
	err := d.err
	*d = Decoder{}
	decoders.Put(d)
	if err != nil {
		*v = zero
	}
	return err
}

// memory returns the bytes of the n values that start at p.
func memory[T any](p *T, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), n*int(unsafe.Sizeof(*p)))
}
