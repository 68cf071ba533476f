// Package matrix packs and unpacks gonum's Dense, SymDense and VecDense. It reaches them
// through their methods, so that only programs which use gonum depend on it.
package matrix

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// A Matrix is a pointer to one of the three types.
type Matrix interface {
	IsEmpty() bool
	Dims() (rows, cols int)
}

type dense interface {
	ReuseAs(rows, cols int)
	RawRowView(i int) []float64
}

type vector interface {
	ReuseAsVec(n int)
	AtVec(i int) float64
	SetVec(i int, v float64)
}

// Only the upper triangle of a symmetric matrix is packed.
type symmetric interface {
	ReuseAsSym(n int)
	At(i, j int) float64
	SetSym(i, j int, v float64)
}

// A Shape is a matrix's dimensions. That of an empty matrix is zero.
type Shape struct{ Rows, Cols int }

func (s Shape) String() string { return fmt.Sprintf("%d×%d", s.Rows, s.Cols) }

// ShapeOf returns the shape of m.
func ShapeOf(m Matrix) (s Shape) {
	if !m.IsEmpty() {
		s.Rows, s.Cols = m.Dims()
	}
	return s
}

const width = 8 // of a float64

// Size returns the bytes of a packed matrix of m's type, and whether that type can have the shape.
func Size(m Matrix, s Shape) (int, bool) {
	overflow, n := bits.Mul(uint(s.Rows), uint(s.Cols))
	if overflow != 0 || n > math.MaxInt/width || n == 0 {
		return 0, s == Shape{}
	}
	switch m.(type) {
	case vector:
		return int(n) * width, s.Cols == 1
	case symmetric:
		return (int(n) + s.Rows) / 2 * width, s.Rows == s.Cols
	}
	return int(n) * width, true
}

// Append appends the elements of m, row by row.
func Append(buf []byte, m Matrix) []byte {
	s := ShapeOf(m)
	size, _ := Size(m, s)
	buf = slices.Grow(buf, size)
	switch m := m.(type) {
	case dense:
		for i := range s.Rows {
			buf = append(buf, Bytes(m.RawRowView(i))...)
		}
	case vector:
		for i := range s.Rows {
			buf = binary.NativeEndian.AppendUint64(buf, math.Float64bits(m.AtVec(i)))
		}
	case symmetric:
		for i := range s.Rows {
			for j := i; j < s.Cols; j++ {
				buf = binary.NativeEndian.AppendUint64(buf, math.Float64bits(m.At(i, j)))
			}
		}
	}
	return buf
}

// Fill gives the empty m a shape, and the elements that [Append] wrote.
func Fill(m Matrix, s Shape, data []byte) {
	if s == (Shape{}) {
		return
	}
	next := func() float64 {
		v := math.Float64frombits(binary.NativeEndian.Uint64(data))
		data = data[width:]
		return v
	}
	switch m := m.(type) {
	case dense:
		m.ReuseAs(s.Rows, s.Cols)
		for i := range s.Rows {
			data = data[copy(Bytes(m.RawRowView(i)), data):]
		}
	case vector:
		m.ReuseAsVec(s.Rows)
		for i := range s.Rows {
			m.SetVec(i, next())
		}
	case symmetric:
		m.ReuseAsSym(s.Rows)
		for i := range s.Rows {
			for j := i; j < s.Cols; j++ {
				m.SetSym(i, j, next())
			}
		}
	}
}

// Bytes returns the memory of elements.
func Bytes(elements []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(elements))), len(elements)*width)
}

// AppendElements is [Append] for a slice of numbers.
func AppendElements(elements []float64, m Matrix) []float64 {
	size, _ := Size(m, ShapeOf(m))
	n := len(elements)
	elements = slices.Grow(elements, size/width)[:n+size/width]
	Append(Bytes(elements[n:])[:0], m)
	return elements
}
