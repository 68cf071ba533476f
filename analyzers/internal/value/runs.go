package value

import "slices"

// Runs are those elements of a slice that a region with gaps holds.
type Runs struct {
	Starts []int64 // in ascending order
	Length int64   // of each
}

// meet reports whether a run has an element from low up to high.
func (r *Runs) meet(low, high int64) bool {
	i, _ := slices.BinarySearch(r.Starts, low-r.Length+1)
	return i < len(r.Starts) && r.Starts[i] < high
}

// Repeats reports whether two runs share an element.
func (r *Runs) Repeats() bool {
	for i := 1; i < len(r.Starts); i++ {
		if r.Starts[i]-r.Starts[i-1] < r.Length {
			return true
		}
	}
	return false
}

// runsMeet is meets for an interval that has gaps.
func (a interval) runsMeet(b interval) bool {
	if b.runs == nil && b.contains(a) {
		return true
	}
	low, known := Distance(b.low, a.low)
	high, highKnown := Distance(b.high, a.low)
	switch {
	case !known:
		return false
	case b.runs == nil && !highKnown:
		return a.runs.meet(low, low+1)
	case b.runs == nil:
		return a.runs.meet(low, high)
	case len(b.runs.Starts) > len(a.runs.Starts):
		return b.runsMeet(a)
	}
	return slices.ContainsFunc(b.runs.Starts, func(start int64) bool { return a.runs.meet(low+start, low+start+b.runs.Length) })
}
