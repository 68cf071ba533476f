// Package trial chooses between two ways to copy memory by timing both, now and then.
//
// Which is faster depends on whether two cores share a cache, and a scheduler
// or a hypervisor may change that at any time.
package trial

import "time"

// Rules say how a trial is run.
type Rules struct {
	// Run copies go the usual way and then as many the other, and are timed.
	// The first of each run finds the caches as the other way left them.
	Run int
	// Margin is how many percent longer the usual way may take and still be chosen.
	Margin time.Duration
	// The choice stands for at least a number of copies, and for at least some time.
	Copies int
	Life   time.Duration
}

// A Trial holds the times of one kind of copy. The zero Trial is ready to use.
type Trial struct {
	count        int
	began        time.Duration
	usual, other time.Duration // the least for a MiB
}

// copiesPerLook spares most copies a look at the clock.
const copiesPerLook = 4

var epoch = time.Now()

func now() time.Duration { return time.Since(epoch) }

// Next reports whether the next copy should go the other way, and whether it is to be timed.
func (t *Trial) Next(r *Rules) (other, timed bool) {
	if t.count == 0 || t.count >= r.Copies && t.count%copiesPerLook == 0 && now()-t.began >= r.Life {
		*t = Trial{began: now()}
	}
	if t.count++; t.count <= 2*r.Run {
		return t.count > r.Run, true
	}
	return t.other*(100+r.Margin) < t.usual*100, false
}

// Record notes that a copy of n bytes took some time.
func (t *Trial) Record(other bool, n int, took time.Duration) {
	best := &t.usual
	if other {
		best = &t.other
	}
	if cost := took << 20 / time.Duration(n); *best == 0 || cost < *best {
		*best = cost
	}
}
