// Package runs describes memory that need not be contiguous, as a sequence of runs of bytes.
// It copies such memory, and tells exactly whether two sets of runs share a byte.
package runs

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"
	"unsafe"
)

// A Set is a sequence of runs. The zero Set is empty.
type Set struct {
	// Span reaches from the lowest byte of the runs to the highest.
	Span []byte
	// Pattern places the runs in Span. It is nil if Span is the only one.
	Pattern *Pattern
}

// Of returns the set whose only run is memory.
func Of(memory []byte) Set { return Set{Span: memory} }

// A Pattern is the places of several runs in one span. It never changes.
type Pattern struct {
	id      uint64
	span    []byte
	strips  []strip // in the order of the sequence
	sorted  []strip // the same bytes, each once, with no strip reaching past the start of the next
	bytes   int
	repeats bool
}

// A strip is count runs of one length that lie stride apart.
type strip struct {
	offset, length, count, stride int
	before                        int // the bytes in earlier strips
}

func (s *strip) end() int { return s.offset + (s.count-1)*s.stride + s.length }

// Set returns the set that p belongs to.
func (p *Pattern) Set() Set { return Set{p.span, p} }

// ID returns a number that no other pattern has.
func (p *Pattern) ID() uint64 { return p.id }

// Len returns the number of bytes in the sequence.
func (s Set) Len() int {
	if s.Pattern == nil {
		return len(s.Span)
	}
	return s.Pattern.bytes
}

// All returns the runs in order.
func (s Set) All() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if s.Pattern == nil {
			yield(s.Span)
			return
		}
		for _, strip := range s.Pattern.strips {
			for i := range strip.count {
				if !yield(s.Span[strip.offset+i*strip.stride:][:strip.length]) {
					return
				}
			}
		}
	}
}

// Repeats reports whether some byte is in the sequence twice.
func (s Set) Repeats() bool { return s.Pattern != nil && s.Pattern.repeats }

// Equal reports whether s and other are the same sequence of the same memory.
func (s Set) Equal(other Set) bool {
	if s.Pattern == nil || other.Pattern == nil {
		return s.Pattern == other.Pattern && len(s.Span) == len(other.Span) && Address(s.Span) == Address(other.Span)
	}
	return Address(s.Span) == Address(other.Span) && slices.Equal(s.Pattern.strips, other.Pattern.strips)
}

// Address returns where a slice starts.
func Address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

// Bytes returns the memory of a slice.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// A Builder collects the runs of a set. The zero Builder has none.
type Builder struct {
	strips []strip
	bytes  int
}

// Add appends count runs of length bytes that lie stride apart, the first at offset.
// No argument may be negative.
func (b *Builder) Add(offset, length, count, stride int) {
	if length == 0 || count == 0 {
		return
	}
	if count == 1 || stride == length {
		length, count, stride = length*count, 1, 0
	}
	next := strip{offset, length, count, stride, b.bytes}
	b.bytes += length * count
	if n := len(b.strips); n == 0 || !b.strips[n-1].extend(&next) {
		b.strips = append(b.strips, next)
	}
}

// extend adds next to s if it carries s on, and reports whether it did.
func (s *strip) extend(next *strip) bool {
	stride := s.stride
	if s.count == 1 {
		stride = next.offset - s.offset
	}
	switch {
	case s.count == 1 && next.count == 1 && stride == s.length:
		s.length += next.length
	case s.length == next.length && stride > s.length && next.offset == s.offset+s.count*stride &&
		(next.count == 1 || next.stride == stride):
		s.count, s.stride = s.count+next.count, stride
	default:
		return false
	}
	return true
}

var patterns atomic.Uint64

// In returns the set of the runs in memory, which must hold them all. It uses b up.
func (b *Builder) In(memory []byte) Set {
	if len(b.strips) == 0 {
		return Set{}
	}
	low, high, ordered := b.strips[0].offset, 0, true
	for _, s := range b.strips {
		ordered = ordered && s.offset >= high && !s.repeats()
		low, high = min(low, s.offset), max(high, s.end())
	}
	span := memory[low:high:high]
	if ordered && b.bytes == len(span) {
		return Of(span)
	}
	for i := range b.strips {
		b.strips[i].offset -= low
	}
	p := &Pattern{id: patterns.Add(1), span: span, strips: b.strips, sorted: b.strips, bytes: b.bytes}
	if !ordered {
		p.sort()
	}
	return p.Set()
}

func (s *strip) repeats() bool { return s.count > 1 && s.stride < s.length }

// sort sets p.sorted and p.repeats.
func (p *Pattern) sort() {
	type run struct{ start, end int }
	var all []run
	for _, s := range p.strips {
		if s.repeats() {
			all = append(all, run{s.offset, s.end()})
			continue
		}
		for i := range s.count {
			all = append(all, run{s.offset + i*s.stride, s.offset + i*s.stride + s.length})
		}
	}
	slices.SortFunc(all, func(a, b run) int { return cmp.Compare(a.start, b.start) })
	var distinct Builder
	covered := 0
	for _, r := range all {
		if start := max(r.start, covered); start < r.end {
			distinct.Add(start, r.end-start, 1, 0)
			covered = r.end
		}
	}
	p.sorted, p.repeats = distinct.strips, distinct.bytes < p.bytes
}
