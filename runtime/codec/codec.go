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
//   - A time, an error and a matrix are as [PutTime], [PutError] and [PutMatrix] say.
//   - Any other array or struct is its elements or fields in order, or
//     one zero byte if it has nothing to encode.
//
// Each part of a decoded value is an allocation of its own, as if the program had made it.
//
// Errors are sticky: after the first, an [Encoder] or [Decoder] stops following
// references, so generated code needs no test after each call.
package codec

import "unsafe"

// MaxDepth is how many pointers, slices and maps of a recursive type may lie
// inside one another. It keeps a long chain from overflowing the stack.
const MaxDepth = 100_000

// A Codec is the generated pair of functions for one type. Each makes its own
// [Encoder] or [Decoder], which can then stay on the stack.
type Codec[T any] struct {
	// Append appends the encoding of *v to buf. On an error, which wraps
	// mpi.ErrBuffer, it returns buf as it was.
	Append func(buf []byte, v *T) ([]byte, error)
	// Parse fills *v, which must be zero, with the value that data encodes.
	// An error wraps mpi.ErrType.
	Parse func(data []byte, v *T) error
}

// memory returns the bytes of the n values that start at p.
func memory[T any](p *T, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), n*int(unsafe.Sizeof(*p)))
}
