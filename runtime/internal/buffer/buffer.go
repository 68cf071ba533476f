// Package buffer turns the values that users pass as buffers into bytes, and
// checks them against the rules of package mpi.
//
// A value passed here does not escape, so a caller's s[:n] or &x costs no
// allocation. What a slice or string refers to does escape, and so never lies
// on a stack. The one thing that can is the target of a pointer. Stacks move,
// so such a target is staged in pooled memory and copied back by
// [Buffer.Deliver]. A Buffer therefore holds no pointer into a stack, and any
// goroutine may use it.
//
// A view with gaps is staged too, so that the engine and the collectives see only
// contiguous bytes. [Buffer.Memory] tells which of the user's bytes they stand for.
package buffer

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/race"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// A Buffer is one argument of one operation.
//
// A sender calls ForSend, sends Data and calls Release. A receiver calls
// ForRecv, then Fit once the message is known, fills Data, and calls Deliver
// and Release.
type Buffer struct {
	// Data holds the elements. In a resizable receive buffer it is the spare
	// capacity until Fit.
	Data   []byte
	Layout layout.ID

	typ   *typeInfo
	stage *stage  // holds Data if the user's memory is on a stack, or has gaps
	spare *stage  // kept by Reset for the next value
	depth uintptr // how deep in its stack that memory lies

	pattern  *runs.Pattern // of a view with gaps
	variable []byte        // that a resizable buffer's Deliver sets, unless it is on a stack
	standIn  *standIn      // from Keep to Unguard, under the race detector
}

// words is the representation of an empty interface.
type words struct{ typ, data unsafe.Pointer }

// header is the representation of a slice. A string has its first two fields.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

func unpack(v any) words { return *(*words)(unsafe.Pointer(&v)) }

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// contents returns the elements of the slice or string at p.
func contents(p unsafe.Pointer, stride int) []byte {
	s := *(*string)(p)
	return unsafe.Slice(unsafe.StringData(s), len(s)*stride)
}

// capacity returns all the room in the slice at p. If that is in flight,
// the call is about to be refused, which says more than a data race.
//
//go:norace
func capacity(p unsafe.Pointer, stride int) []byte {
	h := (*header)(p)
	return bytesAt(h.data, h.cap*stride)
}

// ForSend sets b to the message that v holds. Errors wrap ErrBuffer.
func (b *Buffer) ForSend(v any) error {
	w := unpack(v)
	t := cached(w.typ)
	if t == nil {
		t = lookup(w.typ)
	}
	b.Data, b.Layout, b.typ, b.stage, b.pattern, b.variable = nil, t.layout, t, nil, nil, nil
	switch {
	case t.sendErr != nil:
		return t.sendErr
	case t.pointer && w.data == nil:
		return t.nilError()
	}
	switch t.shape {
	case fixed:
		b.selectValue(w.data)
	case slice, text:
		b.Data = contents(w.data, t.stride)
	case marshaler:
		return b.marshal(v)
	case view:
		return b.selectView((*selection)(w.data), false)
	}
	return nil
}

// ForRecv sets b to the room that v offers. Errors wrap ErrBuffer.
func (b *Buffer) ForRecv(v any) error {
	w := unpack(v)
	t := cached(w.typ)
	if t == nil {
		t = lookup(w.typ)
	}
	b.Data, b.Layout, b.typ, b.stage, b.pattern, b.variable = nil, t.layout, t, nil, nil, nil
	switch {
	case t.recvErr != nil:
		return t.recvErr
	case t.pointer && w.data == nil:
		return t.nilError()
	case t.shape == fixed:
		b.selectValue(w.data)
	case t.shape == view:
		return b.selectView((*selection)(w.data), true)
	case !t.pointer:
		b.Data = contents(w.data, t.stride)
	case t.shape == slice:
		b.Data = capacity(w.data, t.stride)
		fallthrough
	default:
		b.setVariable(w.data)
	}
	return nil
}

// ForSlice does the work of both ForSend and ForRecv if v is a slice of flat values, whose type has
// been seen lately, and otherwise reports false. It takes no time, and b must be empty.
func (b *Buffer) ForSlice(v any) bool {
	w := unpack(v)
	t := cached(w.typ)
	if t == nil || !t.flatSlice {
		return false
	}
	b.Data, b.Layout, b.typ = contents(w.data, t.stride), t.layout, t
	return true
}

// selectValue sets Data to the flat value at p, or to a copy if p is on the stack.
func (b *Buffer) selectValue(p unsafe.Pointer) {
	if b.depth = stackDepth(p); b.depth == 0 {
		b.Data = bytesAt(offStack(p), b.typ.stride)
		return
	}
	b.useStage(b.typ.stride)
	copy(b.Data, bytesAt(p, b.typ.stride))
}

func (b *Buffer) useStage(n int) {
	if b.stage, b.spare = b.spare, nil; b.stage == nil {
		b.stage = stages.Get().(*stage)
	}
	b.Data = b.stage.room(n)
}

// setVariable notes the variable at p. No other call can have one in flight that is on this stack.
func (b *Buffer) setVariable(p unsafe.Pointer) {
	if b.typ.proxy {
		b.variable = *(*[]byte)(unsafe.Add(p, unsafe.Offsetof(Proxy[byte]{}.Variable)))
	} else if stackDepth(p) == 0 {
		b.variable = bytesAt(offStack(p), int(b.typ.target.Size()))
	}
}

// Keep is for a receive buffer that outlives its call. v is the value that was given
// to ForRecv, and escapes, so that its variable is known not to be on a stack.
func (b *Buffer) Keep(v any) {
	if race.Enabled {
		b.standIn = new(standIn)
	}
	if b.Resizable() {
		b.keepVariable(v)
	}
}

func (b *Buffer) keepVariable(v any) {
	if !b.typ.proxy && unpack(v).data != nil {
		b.variable = bytesAt(unpack(v).data, int(b.typ.target.Size()))
	}
}

// Detach makes Data a copy, so that the user's memory may change.
func (b *Buffer) Detach() {
	if data := b.Data; b.stage == nil {
		b.useStage(len(data))
		copy(b.Data, data)
	}
}

// Memory returns the user's elements that Data stands for, or none if they are on a stack.
func (b *Buffer) Memory() runs.Set {
	switch {
	case b.stage == nil:
		return runs.Of(b.Data)
	case b.pattern != nil:
		return b.pattern.Set()
	}
	return runs.Set{}
}

// Variable returns the memory of the variable that a resizable receive buffer's Deliver
// sets. It is in flight, as the elements are.
func (b *Buffer) Variable() runs.Set { return runs.Of(b.variable) }

// Resizable reports whether a receive buffer takes a message of any length.
func (b *Buffer) Resizable() bool { return b.typ != nil && b.typ.resizable }

// Marshaled reports whether Deliver would call the user's code.
func (b *Buffer) Marshaled() bool { return b.Layout == layout.Marshaled }

// Element returns the type of an element, without outer arrays. It is nil for
// a string or a marshaler, whose bytes are not numbers.
func (b *Buffer) Element() reflect.Type { return b.typ.element }

// Fit makes Data the place for a message of n bytes whose elements have the
// layout id. An empty one suits any buffer. Errors wrap ErrType or ErrTruncated, and leave b as it was.
func (b *Buffer) Fit(id layout.ID, n int) error {
	if err := b.Check(id, n); err != nil {
		return err
	}
	if id != b.Layout && b.typ.shape == marshaler {
		b.typ = &nothing
	}
	if n <= len(b.Data) {
		b.Data = b.Data[:n]
	} else {
		b.Data = Aligned(n)
	}
	return nil
}

// Holds reports whether Fit would only cut Data to n bytes.
func (b *Buffer) Holds(id layout.ID, n int) bool {
	return id == b.Layout && n <= len(b.Data) && !b.typ.resizable
}

// nothing is the type of a buffer that Deliver is to leave alone.
var nothing typeInfo

// Check returns the error that Fit would.
func (b *Buffer) Check(id layout.ID, n int) error {
	t := b.typ
	switch {
	case id != b.Layout && n > 0:
		return fmt.Errorf("%w: the message holds %v, but the receive buffer (%v) holds %v",
			errs.ErrType, id, t.name, b.Layout)
	case !t.resizable && n > len(b.Data):
		return fmt.Errorf("%w: the message has %d elements, but the receive buffer (%v) has room for %d",
			errs.ErrTruncated, id.Count(n), t.name, id.Count(len(b.Data)))
	case t.resizable && n > 0 && (t.stride == 0 || n%t.stride != 0):
		return fmt.Errorf("%w: the message's %d elements do not make whole arrays of the receive buffer (%v)",
			errs.ErrType, id.Count(n), t.name)
	}
	return nil
}

// Deliver completes a receive once Data is filled: it copies staged data back,
// sets a resized slice or string, or unmarshals. v must be the value that was
// given to ForRecv. Only UnmarshalBinary can make it fail.
func (b *Buffer) Deliver(v any) error {
	if b.typ.flatSlice {
		return nil
	}
	return b.deliver(v)
}

func (b *Buffer) deliver(v any) error {
	p := unpack(v).data
	switch t := b.typ; {
	case b.pattern != nil:
		b.pattern.Set().Unpack(b.Data, 0)
	case b.stage != nil:
		copy(bytesAt(p, t.stride), b.Data)
	case !t.resizable:
	case t.shape == marshaler:
		return b.unmarshal(p)
	case t.shape == text:
		*(*string)(p) = unsafe.String(unsafe.SliceData(b.Data), len(b.Data))
	case len(b.Data) == 0:
		(*header)(p).len = 0
	default:
		*(*header)(p) = header{unsafe.Pointer(unsafe.SliceData(b.Data)), len(b.Data) / t.stride, cap(b.Data) / t.stride}
	}
	return nil
}

// Release empties b. Nothing may use its Data afterwards.
func (b *Buffer) Release() {
	if b.stage != nil {
		b.stage.release()
	}
	*b = Buffer{}
}

// Reset is Release for a Buffer that will be used again, and so keeps a small stage.
func (b *Buffer) Reset() {
	if b.stage != nil {
		b.spareStage()
	}
	b.Data, b.Layout, b.typ, b.pattern, b.variable = nil, 0, nil, nil, nil
}

func (b *Buffer) spareStage() {
	if len(b.stage.memory) <= spareMax {
		b.spare = b.stage
	} else {
		b.stage.release()
	}
	b.stage = nil
}

// start returns the address of the user's memory that Data stands for, unless that has gaps.
// Memory on a stack gets addresses that no other memory has, which are comparable only
// among one goroutine's buffers.
func (b *Buffer) start() uintptr {
	if b.stage != nil && b.depth != unknownDepth {
		return ^b.depth
	}
	return runs.Address(b.Data)
}

// StartsWith reports whether the shorter of two buffers is the same memory as the start of the other.
// Views with gaps must be equal.
func (b *Buffer) StartsWith(other *Buffer) bool {
	if b.pattern != nil || other.pattern != nil {
		return b.Memory().Equal(other.Memory())
	}
	return b.start() == other.start()
}

// Overlaps reports whether b and other share any of the user's memory.
func (b *Buffer) Overlaps(other *Buffer) bool {
	if b.pattern != nil || other.pattern != nil {
		return b.Memory().Overlaps(other.Memory())
	}
	mine, theirs := b.start(), other.start()
	return max(mine, theirs) < min(mine+uintptr(len(b.Data)), theirs+uintptr(len(other.Data)))
}

// Aligned returns n new bytes that can hold elements of any flat type.
func Aligned(n int) []byte {
	return bytesAt(unsafe.Pointer(unsafe.SliceData(make([]uint64, (n+7)/8))), n)
}
