package buffer

import (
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
	switch {
	case w.data == nil || t.sendErr != nil || write && (t.recvErr != nil || t.resizable):
		return nil, 0
	case t.shape == fixed:
		return bytesAt(offStack(w.data), t.stride), t.layout
	case t.shape >= marshaler:
		return nil, 0
	}
	s := *(*string)(w.data)
	return bytesAt(offStack(unsafe.Pointer(unsafe.StringData(s))), len(s)*t.stride), t.layout
}
