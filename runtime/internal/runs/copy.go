package runs

import (
	"slices"
	"sort"
	"unsafe"
)

// Pack fills dst with the bytes of the sequence from position at on, as far as
// there are any, and returns their number.
func (s Set) Pack(dst []byte, at int) int {
	if s.Pattern == nil {
		return copy(dst, s.Span[at:])
	}
	return s.Pattern.move(dst, at, true)
}

// Unpack stores src in the sequence from position at on, as far as it fits,
// and returns the number of bytes stored.
func (s Set) Unpack(src []byte, at int) int {
	if s.Pattern == nil {
		return copy(s.Span[at:], src)
	}
	return s.Pattern.move(src, at, false)
}

// move copies between packed and the sequence from a position on.
func (p *Pattern) move(packed []byte, at int, pack bool) int {
	packed = packed[:min(len(packed), p.bytes-at)]
	total, i := len(packed), 0
	if at > 0 {
		i = sort.Search(len(p.strips), func(i int) bool { return p.strips[i].before > at }) - 1
		at -= p.strips[i].before
	}
	for len(packed) > 0 {
		s := &p.strips[i]
		offset, length, count := s.offset, s.length, s.count
		if at == 0 && length*count <= len(packed) {
			i++
		} else {
			offset, length, count = s.part(at, len(packed))
			if at += length * count; at == s.length*s.count {
				i, at = i+1, 0
			}
		}
		if here, there := unsafe.Pointer(&packed[0]), unsafe.Pointer(&p.span[offset]); pack {
			copyRuns(here, length, there, s.stride, length, count)
		} else {
			copyRuns(there, s.stride, here, length, length, count)
		}
		packed = packed[length*count:]
	}
	return total
}

// part returns what can be moved in one go from a position in s, in at most limit
// bytes: some whole runs, or a piece of one.
func (s *strip) part(at, limit int) (offset, length, count int) {
	run, within := at/s.length, at%s.length
	offset = s.offset + run*s.stride + within
	if within > 0 || limit < s.length {
		return offset, min(s.length-within, limit), 1
	}
	return offset, s.length, min(s.count-run, limit/s.length)
}

// copyRuns copies count runs of length bytes. Runs of one element are the common
// case that a call of memmove for each would make several times slower.
func copyRuns(dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, length, count int) {
	switch length {
	case 4:
		copyEach[[4]byte](dst, dstStride, src, srcStride, count)
	case 8:
		copyEach[[8]byte](dst, dstStride, src, srcStride, count)
	case 16:
		copyEach[[16]byte](dst, dstStride, src, srcStride, count)
	default:
		for i := range count {
			copy(unsafe.Slice((*byte)(unsafe.Add(dst, i*dstStride)), length), unsafe.Slice((*byte)(unsafe.Add(src, i*srcStride)), length))
		}
	}
}

func copyEach[T any](dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, count int) {
	for to, from := 0, 0; count > 0; to, from, count = to+dstStride, from+srcStride, count-1 {
		*(*T)(unsafe.Add(dst, to)) = *(*T)(unsafe.Add(src, from))
	}
}

// Copier returns a function that copies src to dst, which is as long and does not overlap it.
func Copier(dst, src Set) func() {
	to, from := dst.Pattern, src.Pattern
	switch {
	case to == nil:
		return func() { src.Pack(dst.Span, 0) }
	case from == nil:
		return func() { dst.Unpack(src.Span, 0) }
	case slices.EqualFunc(to.strips, from.strips, func(a, b strip) bool { return a.length == b.length && a.count == b.count }):
		return func() {
			for i := range to.strips {
				a, b := &to.strips[i], &from.strips[i]
				copyRuns(unsafe.Pointer(&to.span[a.offset]), a.stride, unsafe.Pointer(&from.span[b.offset]), b.stride, a.length, a.count)
			}
		}
	}
	packed := make([]byte, min(src.Len(), 8<<10))
	return func() {
		for at := 0; at < from.bytes; {
			at += dst.Unpack(packed[:src.Pack(packed, at)], at)
		}
	}
}
