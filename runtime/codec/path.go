package codec

import (
	"sync"
	"unsafe"
)

// A reference is the memory that a pointer, slice or map refers to. The size tells a struct from
// its first field. The value being encoded is on the heap, and keeps the memory alive.
type reference struct{ address, size uintptr }

// A path holds the references from a recursive value's root to the part being encoded. It is
// a stack and a hash table at once, so that a cycle is found when it closes, before any
// part of the value has been encoded twice.
type path struct {
	steps []step
	heads []int32 // for each hash, the depth of the last step that has it, or 0
}

type step struct {
	reference
	previous int32 // the depth of the step before this one with the same hash, or 0
}

var paths = sync.Pool{New: func() any { return &path{heads: make([]int32, 256)} }}

func (p *path) head(address uintptr) *int32 {
	const golden = 0x9e3779b97f4a7c15
	return &p.heads[int(uint64(address)*golden>>40)&(len(p.heads)-1)]
}

func (p *path) grow() {
	p.heads = make([]int32, 4*len(p.heads))
	for i := range p.steps {
		head := p.head(p.steps[i].address)
		p.steps[i].previous, *head = *head, int32(i+1)
	}
}

// EnterPointer steps through a pointer of a recursive type. If it reports true,
// [Encoder.Leave] must follow; if not, the value is cyclic or too deep.
func EnterPointer[T any](e *Encoder, p *T) bool {
	return e.enter(unsafe.Pointer(p), unsafe.Sizeof(*p))
}

// EnterSlice is [EnterPointer] for a slice.
func EnterSlice[S ~[]E, E any](e *Encoder, s S) bool {
	return e.enter(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// EnterMap is [EnterPointer] for a map.
func EnterMap[M ~map[K]V, K comparable, V any](e *Encoder, m M) bool {
	return e.enter(*(*unsafe.Pointer)(unsafe.Pointer(&m)), 0)
}

func (e *Encoder) enter(address unsafe.Pointer, size uintptr) bool {
	if e.path == nil {
		e.path = paths.Get().(*path)
	}
	p, ref := e.path, reference{uintptr(address), size}
	switch len(p.steps) {
	case MaxDepth:
		e.failf("it is nested more than %d deep", MaxDepth)
	case len(p.heads):
		p.grow()
	}
	head := p.head(ref.address)
	for depth := *head; depth != 0; depth = p.steps[depth-1].previous {
		if p.steps[depth-1].reference == ref {
			e.failf("it is cyclic")
		}
	}
	if e.err != nil {
		return false
	}
	p.steps = append(p.steps, step{ref, *head})
	*head = int32(len(p.steps))
	return true
}

// Leave ends the step that [EnterPointer], [EnterSlice] or [EnterMap] began.
func (e *Encoder) Leave() {
	p := e.path
	last := &p.steps[len(p.steps)-1]
	*p.head(last.address) = last.previous
	p.steps = p.steps[:len(p.steps)-1]
}
