package buffer

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
)

// A shape is what a buffer is, or points to.
type shape uint8

const (
	fixed shape = iota // a flat value
	slice              // a slice of flat values
	text               // a string
	marshaler
	view // some elements of a slice of flat values
)

// typeInfo is all that a Buffer needs to know about the type of an argument.
type typeInfo struct {
	key              unsafe.Pointer // the type word of an interface that holds the type
	shape            shape
	pointer          bool // the argument points to the shape
	resizable        bool
	plain, plainRecv bool // as for [Plain]
	flatSlice        bool // the argument is a []T
	uneven           bool // the argument points to an mpi.Uneven, or a Proxy
	proxy            bool
	stride           int // the bytes in a fixed value, or in one item of a slice
	layout           layout.ID
	sendErr          error
	recvErr          error
	name             reflect.Type // the argument's type
	target           reflect.Type // the same without the pointer
	element          reflect.Type
	kind             reflect.Kind // of the element, if there is one
}

const recentBits = 8

var (
	known  sync.Map                                  // from type words to *typeInfo
	recent [1 << recentBits]atomic.Pointer[typeInfo] // a direct-mapped cache of known
)

func slotOf(typ unsafe.Pointer) *atomic.Pointer[typeInfo] {
	return &recent[uint64(uintptr(typ))*0x9e3779b97f4a7c15>>(64-recentBits)]
}

// cached is the part of lookup that can be inlined. It returns nil if the rest is needed.
func cached(typ unsafe.Pointer) *typeInfo {
	if t := slotOf(typ).Load(); t != nil && t.key == typ {
		return t
	}
	return nil
}

func lookup(typ unsafe.Pointer) *typeInfo {
	t := cached(typ)
	if t == nil {
		t = lookupSlow(offStack(typ))
		slotOf(typ).Store(t)
	}
	return t
}

func lookupSlow(typ unsafe.Pointer) *typeInfo {
	if t, ok := known.Load(typ); ok {
		return t.(*typeInfo)
	}
	t := classify(reflect.TypeOf(*(*any)(unsafe.Pointer(&words{typ: typ}))))
	t.key, t.plain = typ, t.sendErr == nil && t.shape < marshaler
	t.plainRecv = t.plain && t.recvErr == nil && !t.resizable
	known.Store(typ, t)
	return t
}

func classify(typ reflect.Type) *typeInfo {
	if typ == nil {
		err := fmt.Errorf("%w: nil is not a buffer; an empty slice is a message of no elements", errs.ErrBuffer)
		return &typeInfo{sendErr: err, recvErr: err}
	}
	t := &typeInfo{name: typ, target: typ, pointer: typ.Kind() == reflect.Pointer}
	if t.pointer {
		t.target = typ.Elem()
	}
	if f := formOf(t.target); f != nil {
		f.describe(t)
		return t
	}
	if t.refuse(t.findShape()) {
		return t
	}
	t.resizable, t.flatSlice = t.pointer && t.shape != fixed, !t.pointer && t.shape == slice
	if !t.pointer && t.shape != slice {
		t.recvErr = fmt.Errorf("%w: a receive into %v has nothing to write to; pass a pointer", errs.ErrBuffer, typ)
	}
	return t
}

// refuse makes t no buffer for a reason, unless that is nil, and reports whether it did.
func (t *typeInfo) refuse(reason error) bool {
	if reason != nil {
		t.sendErr = fmt.Errorf("%w: %v cannot hold a message: %v", errs.ErrBuffer, t.name, reason)
		t.recvErr = t.sendErr
	}
	return reason != nil
}

// findShape fills in how t.target travels, or says why it cannot.
func (t *typeInfo) findShape() error {
	notFlat := t.setElements(fixed, t.target)
	if notFlat == nil {
		return nil
	}
	notMarshaler := checkMarshaler(t.target)
	switch kind := t.target.Kind(); {
	case notMarshaler == nil:
		t.shape, t.layout, t.stride = marshaler, layout.Marshaled, 1
		return nil
	case kind == reflect.String:
		t.shape, t.layout, t.stride = text, layout.Bytes, 1
		return nil
	case kind == reflect.Slice:
		return t.setElements(slice, t.target.Elem())
	case kind == reflect.Pointer:
		return fmt.Errorf("it points to a pointer; pass the %v itself", t.target)
	case kind == reflect.Interface:
		return fmt.Errorf("an interface has no layout; pass a slice, or a pointer to a concrete type")
	case kind == reflect.UnsafePointer:
		return fmt.Errorf("an unsafe.Pointer has no type or length; pass a slice or a typed pointer")
	case notMarshaler != errNoMarshaler:
		return notMarshaler
	}
	return fmt.Errorf("%v; give it MarshalBinary and UnmarshalBinary, or let mpigen encode it", notFlat)
}

func (t *typeInfo) setElements(s shape, item reflect.Type) error {
	id, err := layout.Of(item)
	if err == nil {
		t.shape, t.layout, t.stride, t.element = s, id, int(item.Size()), layout.Element(item)
		t.kind = t.element.Kind()
	}
	return err
}

func (t *typeInfo) nilError() error {
	return fmt.Errorf("%w: the %v is nil", errs.ErrBuffer, t.name)
}
