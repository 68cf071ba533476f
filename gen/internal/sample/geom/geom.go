// Package geom holds types that the sample's scopes take from another package.
package geom

import (
	"encoding/binary"
	"errors"
)

// A Vec is flat.
type Vec [3]float64

// Add returns the sum of two vectors.
func (v Vec) Add(w Vec) Vec { return Vec{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

// Longer returns the longer string, or else the first.
func Longer(a, b string) string {
	if len(b) > len(a) {
		return b
	}
	return a
}

// A Mesh has exported fields whose types other packages can't name.
type Mesh struct {
	Name    string
	Corners []corner
	ByLabel map[label]*corner
}

type label string

type corner struct {
	At    Vec
	Label label
}

// A Handle is flat and hidden, and its marshaler says that it may travel.
type Handle struct{ id uint32 }

// NewHandle returns the handle with the given number.
func NewHandle(id uint32) Handle { return Handle{id} }

// MarshalBinary implements encoding.BinaryMarshaler.
func (h Handle) MarshalBinary() ([]byte, error) { return binary.BigEndian.AppendUint32(nil, h.id), nil }

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (h *Handle) UnmarshalBinary(data []byte) error {
	if len(data) != 4 {
		return errors.New("a handle has 4 bytes")
	}
	h.id = binary.BigEndian.Uint32(data)
	return nil
}

// A Sealed is flat, and can travel only through the two functions below.
type Sealed struct{ id byte }

// EncodeSealed encodes s.
func EncodeSealed(s Sealed) ([]byte, error) { return []byte{s.id}, nil }

// DecodeSealed decodes what EncodeSealed returned.
func DecodeSealed(data []byte) (Sealed, error) {
	if len(data) != 1 {
		return Sealed{}, errors.New("a sealed value has 1 byte")
	}
	return Sealed{data[0]}, nil
}
