package buffer

import (
	"sync"
	"unsafe"
)

// unknownDepth is stackDepth's answer where it cannot tell.
const unknownDepth = ^uintptr(0)

// offStack returns p, hidden from escape analysis. The result may be stored in
// the heap only if p does not point into a stack.
func offStack(p unsafe.Pointer) (hidden unsafe.Pointer) {
	*(*uintptr)(unsafe.Pointer(&hidden)) = uintptr(p)
	return hidden
}

// A stage is pooled memory that stands in for a value on a stack.
type stage struct{ memory []byte }

var stages = sync.Pool{New: func() any { return new(stage) }}

// spareMax is the most memory that an idle Buffer keeps.
const spareMax = 2048

func (s *stage) room(n int) []byte {
	if len(s.memory) < n {
		s.memory = Aligned(n)
	}
	return s.memory[:n]
}

func (s *stage) release() { stages.Put(s) }
