package buffer

import (
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/layout"
)

// Plain returns the memory of a buffer that is received into as it is, or if not write sent as it is.
// It returns no layout for any other value, which needs a [Buffer].
//
// The memory may lie on the stack, so nothing in the heap may point to it.
func Plain(v any, write bool) ([]byte, layout.ID) {
	w := unpack(v)
	t := cached(w.typ)
	if t == nil {
		t = lookup(w.typ)
	}
	if w.data == nil || !t.plain || write && !t.plainRecv {
		return nil, 0
	}
	return t.memory(w.data), t.layout
}

// PlainPair is Plain for a send and a receive buffer of one layout, and also returns the kind of
// the send buffer's elements. That is Invalid for any other pair, and for types not seen lately.
func PlainPair(send, recv any) (data, room []byte, _ layout.ID, _ reflect.Kind) {
	s, r := unpack(send), unpack(recv)
	from, to := cached(s.typ), cached(r.typ)
	if from == nil || to == nil || !from.plain || !to.plainRecv || from.layout != to.layout || s.data == nil || r.data == nil {
		return nil, nil, 0, reflect.Invalid
	}
	return from.memory(s.data), to.memory(r.data), from.layout, from.kind
}

// memory returns the bytes of the plain value at p.
func (t *typeInfo) memory(p unsafe.Pointer) []byte {
	n := t.stride
	if t.shape != fixed {
		s := *(*string)(p)
		p, n = unsafe.Pointer(unsafe.StringData(s)), len(s)*n
	}
	return bytesAt(offStack(p), n)
}
