// Package wire stores what one package of mpivet's analysis tells the next.
//
// With gob that took an eighth of the checks' time. Here one function describes a type for both
// writing and reading, and long runs of bytes are copied once at most.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed is the error for data that was not written by the same description.
var ErrMalformed = errors.New("malformed data")

// A Coder writes the values that it is shown, or fills them in.
type Coder struct {
	reading   bool
	in        []byte
	parts     [][]byte // of the output, before out
	out       []byte
	malformed bool
}

// Write returns the encoding of what describe shows.
func Write(describe func(*Coder)) []byte {
	c := new(Coder)
	describe(c)
	return bytes.Join(append(c.parts, c.out), nil)
}

// Read fills in the zero values that describe shows.
func Read(data []byte, describe func(*Coder)) error {
	c := &Coder{reading: true, in: data}
	if describe(c); c.malformed || len(c.in) > 0 {
		return ErrMalformed
	}
	return nil
}

type integer interface {
	~int | ~int8 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint64
}

// Int shows an integer. Those near zero take one byte.
func Int[T integer](c *Coder, p *T) {
	if !c.reading {
		c.out = binary.AppendVarint(c.out, int64(*p))
	} else if n, size := binary.Varint(c.in); size > 0 {
		*p, c.in = T(n), c.in[size:]
	} else {
		c.fail()
	}
}

// fail leaves nothing to read, so that all else comes out as zero.
func (c *Coder) fail() { c.malformed, c.in = true, nil }

// length shows a count of things that take a byte or more each.
func (c *Coder) length(n int) int {
	if Int(c, &n); c.reading && (n < 0 || n > len(c.in)) {
		c.fail()
		return 0
	}
	return n
}

// Bools shows up to 63 flags.
func Bools(c *Coder, flags ...*bool) {
	var bits uint64
	for i, p := range flags {
		if *p {
			bits |= 1 << i
		}
	}
	if Int(c, &bits); c.reading {
		for i, p := range flags {
			*p = bits>>i&1 != 0
		}
	}
}

// Float shows a float.
func Float(c *Coder, p *float64) {
	bits := math.Float64bits(*p)
	if Int(c, &bits); c.reading {
		*p = math.Float64frombits(bits)
	}
}

// String shows a string.
func String(c *Coder, p *string) {
	if n := c.length(len(*p)); c.reading {
		*p, c.in = string(c.in[:n]), c.in[n:]
	} else {
		c.out = append(c.out, *p...)
	}
}

// Bytes shows a run of bytes. One that is read shares the input's memory, and is nil if it is empty.
func Bytes(c *Coder, p *[]byte) {
	if n := c.length(len(*p)); !c.reading {
		c.parts, c.out = append(c.parts, c.out, *p), c.out[len(c.out):]
	} else if n > 0 {
		*p, c.in = c.in[:n:n], c.in[n:]
	}
}

// Slice shows a slice, of whose elements each takes a byte or more. An empty one is read as nil.
func Slice[T any](c *Coder, p *[]T, element func(*Coder, *T)) {
	if n := c.length(len(*p)); c.reading && n > 0 {
		*p = make([]T, n)
	}
	for i := range *p {
		element(c, &(*p)[i])
	}
}

// Pointer shows a pointer, which may be nil.
func Pointer[T any](c *Coder, p **T, target func(*Coder, *T)) {
	set := *p != nil
	if Bools(c, &set); c.reading && set {
		*p = new(T)
	}
	if set {
		target(c, *p)
	}
}
