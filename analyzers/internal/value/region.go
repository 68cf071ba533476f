package value

import "slices"

// A Region is some memory: what is at an address, or what a slice shows.
type Region struct {
	At   *Ref
	Span *Slice
	Runs *Runs // if it is only those elements of the span
}

func (r Region) Object() *Object {
	switch {
	case r.Span != nil:
		return r.Span.Array.Obj
	case r.At != nil:
		return r.At.Obj
	}
	return nil
}

// An interval is the fields or elements that one step into an object selects.
type interval struct {
	low, high Value
	isElem    bool
	whole     bool
	within    *Slice // for an index: the slice that it must lie in
	runs      *Runs
}

func spanOf(s *Slice) interval {
	return interval{low: s.Offset, high: Add(s.Offset, s.Length), isElem: true, whole: s.Whole()}
}

// path returns the steps from the object to the region.
func (r Region) path() []interval {
	var steps []interval
	at := r.At
	if r.Span != nil {
		steps, at = append(steps, spanOf(r.Span)), r.Span.Array
		steps[0].runs = r.Runs
	}
	for ; at.Parent != nil; at = at.Parent {
		steps = append(steps, interval{low: at.Index, high: Add(at.Index, Int(1)), isElem: at.IsElem, within: at.Via})
	}
	slices.Reverse(steps)
	return steps
}

func Before(x, y Value, by int64) bool {
	d, ok := Distance(x, y)
	return ok && d <= -by
}

func (a interval) empty() bool { return Before(a.high, a.low, 0) }

func (a interval) contains(b interval) bool {
	if a.whole || Before(a.low, b.low, 0) && Before(b.high, a.high, 0) {
		return true
	}
	return b.within != nil && a.contains(spanOf(b.within))
}

// meets reports whether two intervals are sure to overlap, if neither is empty.
func (a interval) meets(b interval) bool {
	switch {
	case a.empty() || b.empty():
		return false
	case a.runs != nil:
		return a.runsMeet(b)
	case b.runs != nil:
		return b.runsMeet(a)
	}
	return a.contains(b) || b.contains(a) || Same(a.low, b.low) || Same(a.high, b.high) ||
		Before(a.low, b.high, 1) && Before(b.low, a.high, 1)
}

// Overlaps reports whether two regions are sure to share memory.
func (r Region) Overlaps(other Region) bool {
	o := r.Object()
	if o == nil || o != other.Object() || o.Several {
		return false
	}
	a, b := r.path(), other.path()
	for i := range max(len(a), len(b)) {
		switch {
		case i >= len(a) && b[i].empty(), i >= len(b) && a[i].empty():
			return false
		case i < len(a) && i < len(b) && !a[i].meets(b[i]):
			return false
		}
	}
	return true
}

// Avoids reports whether r lies in a slice that is sure to share no element with the other region's.
func (r Region) Avoids(other Region) bool {
	s := r.Span
	for at := r.At; s == nil && at != nil; at = at.Parent {
		s = at.Via
	}
	if s == nil || other.Span == nil || s.Array.Hash() != other.Span.Array.Hash() {
		return false
	}
	a, b := spanOf(s), spanOf(other.Span)
	return Before(a.high, b.low, 0) || Before(b.high, a.low, 0)
}

// StartsApart reports whether two slices of one array are sure to start at different elements.
func (r Region) StartsApart(other Region) bool {
	if r.Span == nil || other.Span == nil || r.Span.Array.Hash() != other.Span.Array.Hash() {
		return false
	}
	d, ok := Distance(r.Span.Offset, other.Span.Offset)
	return ok && d != 0
}

// Encloses reports whether r is a struct of which other is only a field.
func (r Region) Encloses(other Region) bool {
	inner := other.path()
	return slices.ContainsFunc(inner[min(len(inner), len(r.path())):], func(step interval) bool { return !step.isElem })
}
