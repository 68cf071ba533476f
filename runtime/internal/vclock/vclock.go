// Package vclock holds vector clocks, by which strict mode knows what happened before what.
package vclock

import "slices"

// A Clock gives, for each rank of the job, the last of its moments that is known to lie in the past.
// Moments count from 1, and a nil Clock knows of none. A Clock that has been handed on never changes.
type Clock []uint64

// Covers reports whether c knows all that other does.
func (c Clock) Covers(other Clock) bool {
	for rank, moment := range other {
		if c == nil || c[rank] < moment {
			return false
		}
	}
	return true
}

// Join returns a clock that knows what either does, which may be one of the two.
func (c Clock) Join(other Clock) Clock {
	switch {
	case c.Covers(other):
		return c
	case other.Covers(c):
		return other
	}
	joined := slices.Clone(c)
	for rank, moment := range other {
		joined[rank] = max(joined[rank], moment)
	}
	return joined
}
