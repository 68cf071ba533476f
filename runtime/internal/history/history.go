// Package history finds races among the accesses to one rank's part of a window.
//
// Every access is entered before it takes effect, with its rank's vector clock. It races with an
// earlier entry if they conflict and that clock does not know the earlier one to be complete.
// The verdict thus follows from how the program orders its ranks, and not from timing.
package history

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/internal/vclock"
)

// An Access is one use of a run of elements.
type Access struct {
	Rank           int // of the job
	Start, End     int
	Writes, Atomic bool
	Completion     *Completion
	// What and Site are for reports.
	What string
	Site site.Site
}

// A Completion is shared by the accesses that one call will complete.
type Completion struct {
	Moment uint64 // of their rank's clock, or 0 while they are incomplete
}

// A Race is two accesses of which neither is complete before the other starts.
type Race struct {
	Earlier, Later *Access
	Element        int // the first that they share
}

const pageSize = 64

// A page holds what is known of pageSize elements.
type page struct {
	accesses []*Access
	clocks   *[pageSize]vclock.Clock // what those who updated each element atomically knew
}

// A History holds the accesses that a later one may race with. The zero History is empty.
type History struct{ pages map[int]*page }

// each visits the pages of a run of elements, with the part of the run in each.
func (h *History) each(start, end int, visit func(p *page, start, end int)) {
	if h.pages == nil {
		h.pages = map[int]*page{}
	}
	for start < end {
		number := start / pageSize
		if h.pages[number] == nil {
			h.pages[number] = new(page)
		}
		next := min(end, (number+1)*pageSize)
		visit(h.pages[number], start, next)
		start = next
	}
}

// Enter adds an access whose rank has a clock, unless that makes a race.
func (h *History) Enter(a *Access, clock vclock.Clock) (race *Race) {
	h.each(a.Start, a.End, func(p *page, _, _ int) {
		for _, old := range p.accesses {
			if race == nil && old.conflicts(a) && !old.precedes(clock) {
				race = &Race{old, a, max(old.Start, a.Start)}
			}
		}
	})
	if race != nil {
		return race
	}
	h.each(a.Start, a.End, func(p *page, start, end int) {
		first := start / pageSize * pageSize
		p.accesses = append(slices.DeleteFunc(p.accesses, func(old *Access) bool {
			return start <= max(old.Start, first) && min(old.End, first+pageSize) <= end && a.standsFor(old, clock)
		}), a)
	})
	return nil
}

func (a *Access) conflicts(b *Access) bool {
	return a.Start < b.End && b.Start < a.End && (a.Writes || b.Writes) && !(a.Atomic && b.Atomic)
}

func (a *Access) precedes(clock vclock.Clock) bool {
	return a.Completion.Moment != 0 && a.Completion.Moment <= clock[a.Rank]
}

// standsFor reports whether whatever races with old, where a covers it, races with a too.
func (a *Access) standsFor(old *Access, clock vclock.Clock) bool {
	return (a.Writes || !old.Writes) && (!a.Atomic || old.Atomic) && (a.Completion == old.Completion || old.precedes(clock))
}

// Release notes that elements were updated atomically by a rank with a clock.
func (h *History) Release(start, end int, clock vclock.Clock) {
	var last, joined vclock.Clock = nil, clock
	h.each(start, end, func(p *page, start, end int) {
		if p.clocks == nil {
			p.clocks = new([pageSize]vclock.Clock)
		}
		for i := start; i < end; i++ {
			c := &p.clocks[i%pageSize]
			if !same(*c, last) {
				last, joined = *c, clock.Join(*c)
			}
			*c = joined
		}
	})
}

// Acquire returns what a rank comes to know by reading elements atomically.
func (h *History) Acquire(start, end int) (known vclock.Clock) {
	var last vclock.Clock
	h.each(start, end, func(p *page, start, end int) {
		for i := start; i < end && p.clocks != nil; i++ {
			if c := p.clocks[i%pageSize]; !same(c, last) {
				last, known = c, known.Join(c)
			}
		}
	})
	return known
}

// same saves joining one clock again for each element of a long run.
func same(a, b vclock.Clock) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }
