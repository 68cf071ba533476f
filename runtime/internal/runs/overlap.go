package runs

import "sort"

// Meet reports whether two slices share memory.
func Meet(a, b []byte) bool {
	startA, startB := Address(a), Address(b)
	return max(startA, startB) < min(startA+uintptr(len(a)), startB+uintptr(len(b)))
}

// Overlaps reports whether s and other share a byte.
func (s Set) Overlaps(other Set) bool {
	if !Meet(s.Span, other.Span) {
		return false
	}
	var whole [2][1]strip
	mine, theirs := s.sorted(&whole[0]), other.sorted(&whole[1])
	shift := int(Address(other.Span) - Address(s.Span))
	mine, theirs = reaching(mine, shift), reaching(theirs, -shift)
	for len(mine) > 0 && len(theirs) > 0 {
		a, b := mine[0], theirs[0]
		if b.offset += shift; a.overlaps(b) {
			return true
		}
		if a.end() < b.end() {
			mine = mine[1:]
		} else {
			theirs = theirs[1:]
		}
	}
	return false
}

func (s Set) sorted(whole *[1]strip) []strip {
	if s.Pattern != nil {
		return s.Pattern.sorted
	}
	whole[0] = strip{length: len(s.Span), count: 1}
	return whole[:]
}

// reaching returns the sorted strips that end beyond an offset.
func reaching(strips []strip, offset int) []strip {
	return strips[sort.Search(len(strips), func(i int) bool { return strips[i].end() > offset }):]
}

func (s strip) overlaps(other strip) bool {
	if s.count > other.count {
		s, other = other, s
	}
	if s.end() <= other.offset || other.end() <= s.offset {
		return false
	}
	if s.stride == other.stride {
		// Only the distance between two runs counts, so one run can stand for all of s.
		other.offset -= (s.count - 1) * s.stride
		other.count += s.count - 1
		s.count = 1
	}
	for i := range s.count {
		if start := s.offset + i*s.stride; other.hits(start, start+s.length) {
			return true
		}
	}
	return false
}

// hits reports whether a run of s overlaps [start, end).
func (s *strip) hits(start, end int) bool {
	first := 0 // that ends beyond start
	if past := start - s.offset - s.length; past >= 0 {
		if s.count == 1 {
			return false
		}
		first = past/s.stride + 1
	}
	return first < s.count && s.offset+first*s.stride < end
}
