package window

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/op"
)

// An opcode is a built-in operation's place in builtins, by which requests name it.
type opcode uint8

const (
	opSum opcode = iota
	opNoOp
	opReplace
)

var builtins = [...]*op.Op{op.Sum, op.NoOp, op.Replace, op.Prod, op.Min, op.Max, op.And, op.Or, op.BitAnd, op.BitOr, op.BitXor, op.MinLoc, op.MaxLoc}

// An element describes the type of a window's values, and updates them atomically.
type element struct {
	size    int
	word    bool   // the processor's atomics can work on one
	integer bool   // it is one integer
	float64 bool   // it is one float64
	mask    []byte // 0xff for the bytes that are not padding
	layout  layout.ID
	inner   reflect.Type // without outer arrays
	kernels [len(builtins)]op.Kernel
}

func newElement(t reflect.Type) (element, error) {
	id, err := layout.Of(t)
	if err != nil {
		return element{}, fmt.Errorf("%w: a window can't hold %v: %v", errs.ErrBuffer, t, err)
	}
	size, kind := int(t.Size()), t.Kind()
	e := element{size: size, layout: id, inner: layout.Element(t), mask: make([]byte, size)}
	e.word = size == 1 || size == 2 || size == 4 || size == 8
	e.integer, e.float64 = reflect.Int <= kind && kind <= reflect.Uint64, kind == reflect.Float64
	markFields(e.mask, t)
	for code, o := range builtins {
		e.kernels[code], _, _ = o.Bind(e.inner, id)
	}
	return e, nil
}

func markFields(mask []byte, t reflect.Type) {
	switch size := int(t.Size()); t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			markFields(mask[f.Offset:], f.Type)
		}
	case reflect.Array:
		for at := 0; at < size; at += int(t.Elem().Size()) {
			markFields(mask[at:], t.Elem())
		}
	default:
		for i := range size {
			mask[i] = 0xff
		}
	}
}

// code returns the opcode of a built-in operation that suits the element.
func (e *element) code(o *op.Op) (_ opcode, ok bool) {
	code := slices.Index(builtins[:], o)
	return opcode(code), code >= 0 && e.suits(opcode(code))
}

func (e *element) suits(code opcode) bool {
	return code == opNoOp || code == opReplace || int(code) < len(e.kernels) && e.kernels[code] != nil
}

// bindUsers returns the kernel of an operation that has no opcode, or says why there is none.
func (e *element) bindUsers(o *op.Op) (op.Kernel, error) {
	kernel, unit, err := o.Bind(e.inner, e.layout)
	if err == nil && e.size%unit != 0 {
		err = fmt.Errorf("%w: %v combines %d bytes at a time, but the window's elements have %d", errs.ErrArgument, o, unit, e.size)
	}
	return kernel, err
}

// equal compares two elements bit by bit, apart from their padding.
func (e *element) equal(a, b []byte) bool {
	for i, m := range e.mask {
		if (a[i]^b[i])&m != 0 {
			return false
		}
	}
	return true
}

// update combines each element of memory with one of src, and puts what it was in found, unless that is nil.
// For elements that are no words, the caller holds the region's latch.
func (e *element) update(memory []byte, code opcode, src, found []byte) {
	if !e.word {
		if copy(found, memory); code == opReplace {
			copy(memory, src)
		} else if code != opNoOp {
			e.kernels[code](memory, memory, src)
		}
		return
	}
	var operand uint64
	for at := 0; at < len(memory); at += e.size {
		if code != opNoOp {
			operand = e.decode(src[at:])
		}
		if old := e.updateWord(unsafe.Pointer(&memory[at]), code, operand); found != nil {
			e.encode(found[at:], old)
		}
	}
}

// swap is update for pairs of the value that an element must have, and the one that it then gets.
func (e *element) swap(memory, pairs, found []byte) {
	for at := 0; at < len(memory); at += e.size {
		old, next := pairs[2*at:], pairs[2*at+e.size:][:e.size]
		if e.word {
			e.encode(found[at:], e.swapWord(unsafe.Pointer(&memory[at]), e.decode(old), e.decode(next)))
		} else if copy(found[at:at+e.size], memory[at:]); e.equal(memory[at:], old) {
			copy(memory[at:], next)
		}
	}
}

var operands = sync.Pool{New: func() any { return new([2]uint64) }}

func (e *element) updateWord(p unsafe.Pointer, code opcode, operand uint64) (found uint64) {
	switch {
	case code == opSum && e.integer && e.size == 8:
		return atomic.AddUint64((*uint64)(p), operand) - operand
	case code == opSum && e.integer && e.size == 4:
		return uint64(atomic.AddUint32((*uint32)(p), uint32(operand)) - uint32(operand))
	case code == opNoOp:
		return e.load(p)
	}
	for {
		if found = e.load(p); e.replace(p, found, e.combineWords(code, found, operand)) {
			return found
		}
	}
}

func (e *element) combineWords(code opcode, a, b uint64) uint64 {
	switch {
	case code == opReplace:
		return b
	case code == opSum && e.float64:
		return math.Float64bits(math.Float64frombits(a) + math.Float64frombits(b))
	}
	room := operands.Get().(*[2]uint64)
	defer operands.Put(room)
	x, y := unsafe.Slice((*byte)(unsafe.Pointer(&room[0])), e.size), unsafe.Slice((*byte)(unsafe.Pointer(&room[1])), e.size)
	e.encode(x, a)
	e.encode(y, b)
	e.kernels[code](x, x, y)
	return e.decode(x)
}

func (e *element) swapWord(p unsafe.Pointer, old, next uint64) (found uint64) {
	for mask := e.decode(e.mask); ; {
		if found = e.load(p); (found^old)&mask != 0 || e.replace(p, found, next) {
			return found
		}
	}
}

func (e *element) load(p unsafe.Pointer) uint64 {
	if e.size == 8 {
		return atomic.LoadUint64((*uint64)(p))
	}
	word, at := around(p)
	var bytes [4]byte
	binary.NativeEndian.PutUint32(bytes[:], atomic.LoadUint32(word))
	return e.decode(bytes[at:])
}

// replace is the processor's compare-and-swap. It may fail because a neighbour has changed.
func (e *element) replace(p unsafe.Pointer, old, next uint64) bool {
	if e.size == 8 {
		return atomic.CompareAndSwapUint64((*uint64)(p), old, next)
	}
	word, at := around(p)
	var bytes [4]byte
	binary.NativeEndian.PutUint32(bytes[:], atomic.LoadUint32(word))
	e.encode(bytes[at:], old)
	before := binary.NativeEndian.Uint32(bytes[:])
	e.encode(bytes[at:], next)
	return atomic.CompareAndSwapUint32(word, before, binary.NativeEndian.Uint32(bytes[:]))
}

// around returns the word that holds a small element, and its place there.
func around(p unsafe.Pointer) (word *uint32, at int) {
	at = int(uintptr(p) % 4)
	return (*uint32)(unsafe.Add(p, -at)), at
}

// decode returns the bits of the element that b starts with, which is a word.
func (e *element) decode(b []byte) uint64 {
	switch e.size {
	case 8:
		return binary.NativeEndian.Uint64(b)
	case 4:
		return uint64(binary.NativeEndian.Uint32(b))
	case 2:
		return uint64(binary.NativeEndian.Uint16(b))
	}
	return uint64(b[0])
}

func (e *element) encode(b []byte, bits uint64) {
	switch e.size {
	case 8:
		binary.NativeEndian.PutUint64(b, bits)
	case 4:
		binary.NativeEndian.PutUint32(b, uint32(bits))
	case 2:
		binary.NativeEndian.PutUint16(b, uint16(bits))
	default:
		b[0] = byte(bits)
	}
}
