package codec

import "unsafe"

// Allocation is most of the cost of decoding, so the small parts of a value
// share blocks. These are small too, since any one part keeps its block alive.
const (
	blockSize   = 512
	largestPart = blockSize / 4
)

// blocks is the unused memory of one [Decoder].
type blocks struct {
	plain []byte // for parts that hold no pointer

	// The latest block for the nodes of a recursive type.
	nodeType   any // a nil *T
	nodes      unsafe.Pointer
	used, made int
}

// clone returns a copy of part, which is not empty, at a multiple of align.
// It takes no more memory than part and the rest bytes of input after it can use.
func (b *blocks) clone(part []byte, align, rest int) unsafe.Pointer {
	start := (len(b.plain) + align - 1) &^ (align - 1)
	if start+len(part) > cap(b.plain) {
		const word = 8 // a block of whole words is aligned for any type
		b.plain, start = make([]byte, 0, min(len(part)+rest+word-1, blockSize)&^(word-1)), 0
	}
	b.plain = b.plain[:start+len(part)]
	copy(b.plain[start:], part)
	return unsafe.Pointer(&b.plain[start])
}

// newNode is new(T). Its blocks double in size for as long as T stays the same,
// so that less than half of their memory is ever left over.
func newNode[T any](b *blocks) *T {
	size := int(unsafe.Sizeof(*(*T)(nil)))
	if size == 0 || size > largestPart {
		return new(T)
	}
	if _, same := b.nodeType.(*T); !same {
		b.nodeType, b.used, b.made = (*T)(nil), 0, 0
	}
	if b.used == b.made {
		b.used, b.made = 0, min(max(2*b.made, 1), blockSize/size)
		b.nodes = unsafe.Pointer(&make([]T, b.made)[0])
	}
	b.used++
	return (*T)(unsafe.Add(b.nodes, (b.used-1)*size))
}
