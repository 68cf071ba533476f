package window

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A place is one target's part of one window.
type place struct {
	window *model.Group
	target int64
}

// A use is an access to some elements of a place, or a plain load or store.
type use struct {
	extent
	rank           int
	at             *code.Place
	writes, atomic bool
	access         *model.Access // nil if it is plain
	moment         model.Moment  // of a plain one
	locks          []*model.WindowLock
}

// An extent is the elements from low up to high, or if somewhere is set an unknown one of them.
type extent struct {
	low, high value.Value
	somewhere bool
}

// meets reports whether two extents are sure to share an element.
func (a extent) meets(b extent) bool {
	switch {
	case a.somewhere && b.somewhere, a.mayBeEmpty(), b.mayBeEmpty():
		return false
	case b.somewhere:
		return b.meets(a)
	case a.somewhere:
		return value.Before(b.low, a.low, 0) && value.Before(a.high, b.high, 0)
	}
	return value.Same(a.low, b.low) || value.Before(a.low, b.high, 1) && value.Before(b.low, a.high, 1)
}

// mayBeEmpty lets a length pass that is unknown only because it is the user's to pick.
func (a extent) mayBeEmpty() bool {
	if n, known := value.Distance(a.high, a.low); known {
		return n <= 0 || value.IsSummary(a.low)
	}
	return a.high.Why != nil || a.high.Is(value.Murky) || value.IsSummary(a.high) || value.IsSummary(a.low)
}

// isPlain reports whether the extent means the same to all ranks.
func (a extent) isPlain() bool {
	return !a.low.Is(value.Murky|value.Guessed) && !a.high.Is(value.Murky|value.Guessed)
}

// extentOf returns the elements of a part that a region lies in.
func extentOf(r value.Region) extent {
	at := r.At
	if r.Span != nil {
		if at = r.Span.Array; at.Parent == nil {
			return extent{low: r.Span.Offset, high: value.Add(r.Span.Offset, r.Span.Length)}
		}
	}
	for at.Parent != nil && at.Parent.Parent != nil {
		at = at.Parent
	}
	switch {
	case at.Parent == nil:
		return extent{high: at.Obj.Length, somewhere: true}
	case at.Index.Kind != value.KindInt && at.Via != nil:
		return extent{at.Via.Offset, value.Add(at.Via.Offset, at.Via.Length), true}
	}
	return extent{low: at.Index, high: value.Add(at.Index, value.Int(1))}
}

func useOf(a *model.Access) *use {
	return &use{extent: extent{low: a.Offset, high: value.Add(a.Offset, a.Length)}, rank: a.Comm.Owner.Proc.ID,
		at: a.At, writes: a.Writes, atomic: a.Atomic, access: a}
}

func (u *use) conflicts(other *use) bool {
	return (u.writes || other.writes) && !(u.atomic && other.atomic) && u.meets(other.extent)
}

// done returns the moment in which the use was complete, or nil.
func (u *use) done() *model.Moment {
	if u.access != nil {
		return u.access.Done
	}
	return &u.moment
}

// guardedAgainst reports whether u lay wholly under a lock that may exclude one of some others.
func (u *use) guardedAgainst(others []*model.WindowLock) bool {
	return slices.ContainsFunc(u.locks, func(l *model.WindowLock) bool {
		if done := u.done(); l.Released != nil && (done == nil || done.N > l.Released.N) {
			return false
		}
		return slices.ContainsFunc(others, func(other *model.WindowLock) bool { return l.Excludes(other, true) })
	})
}

func (c *check) Accessing(t model.Thread, a *model.Access) {
	c.enter(t, a.Window, a.Target, useOf(a))
	for _, buffer := range [...]*value.Slice{a.Src, a.Dst} {
		r := value.Region{Span: buffer}
		if part, ok := t.Parts[r.Object()]; ok && part.Window.Freed == nil {
			c.share(t, part.Window, part.Target, &use{extent: extentOf(r), rank: t.ID, at: a.At, writes: buffer == a.Dst, access: a})
		}
	}
}

func (c *check) usePart(t model.Thread, part model.Part, r value.Region, u interp.Use) {
	c.enter(t, part.Window, part.Target, &use{extent: extentOf(r), rank: t.ID, writes: u.Writes, moment: t.Moment()})
}

// maxUses bounds the uses of one place that are kept.
const maxUses = 128

// enter compares a use with the rank's incomplete accesses, and with what other ranks have done.
func (c *check) enter(t model.Thread, w *model.Window, target model.Target, u *use) {
	for _, a := range w.Incomplete {
		if earlier := useOf(a); a.Target.Covers(target) && earlier.conflicts(u) && stillFlying(t, a) && !t.Unsynced {
			reportRace(t, earlier, u, target)
			return
		}
	}
	c.share(t, w, target, u)
}

// share compares a use with what other ranks have done, and keeps it for what they will do.
func (c *check) share(t model.Thread, w *model.Window, target model.Target, u *use) {
	clock, sure := t.Clock()
	if !sure || !w.Joint || target.Rank.Kind != value.KindInt || target.Rank.Is(value.Guessed) || !u.isPlain() {
		return
	}
	// A library's caller may pass each rank other values, or lists that are empty on all but one.
	if !t.Whole && (!isFixed(u.low) || !isFixed(u.high) || !isFixed(target.Rank) || u.access != nil && u.at.InLoop) {
		return
	}
	for _, other := range t.Windows {
		u.locks = append(u.locks, other.Locks...)
	}
	p := place{w.Comm.Group, target.Rank.N}
	uses := c.uses[p]
	t.Steps += len(uses) / 8
	for _, earlier := range uses {
		if done := earlier.done(); earlier.rank != u.rank && (done == nil || !clock.Follows(*done)) && earlier.conflicts(u) && !earlier.guardedAgainst(u.locks) {
			reportRace(t, earlier, u, target)
			return
		}
	}
	if t.Speculating > 0 && t.UnderIf || u.access == nil && slices.ContainsFunc(uses, func(earlier *use) bool { return earlier.absorb(t, u) }) {
		return
	}
	if u.at == nil {
		u.at = t.Here()
	}
	c.uses[p] = append(uses[max(0, len(uses)-maxUses):], u)
}

func isFixed(v value.Value) bool { return v.Kind == value.KindInt && !v.Is(value.FromSetting) }

// absorb extends a plain use by the next trip of its loop, and reports whether it could.
func (u *use) absorb(t model.Thread, next *use) bool {
	if u.access != nil || u.moment != next.moment || u.at.Site != t.Frame.Site() || u.somewhere != next.somewhere || !slices.Equal(u.locks, next.locks) {
		return false
	}
	if !u.somewhere && value.Same(u.high, next.low) {
		u.high = next.high
	}
	return value.Before(u.low, next.low, 0) && value.Before(next.high, u.high, 0)
}

func (u *use) String() string {
	switch {
	case u.access != nil:
		return u.access.Call.Name
	case u.writes:
		return "a store"
	}
	return "a load"
}

func reportRace(t model.Thread, earlier, later *use, target model.Target) {
	if !happens(t) {
		return
	}
	if later.at == nil {
		later.at = t.Here()
	}
	// Which of two ranks replay runs first means nothing, so the source's order decides.
	if earlier.rank != later.rank && earlier.at.Func == later.at.Func && earlier.at.Pos.Line > later.at.Pos.Line {
		earlier, later = later, earlier
	}
	element := "the same element"
	if !earlier.somewhere && !later.somewhere && earlier.low.Kind == value.KindInt && later.low.Kind == value.KindInt && target.Rank.Kind == value.KindInt {
		element = fmt.Sprintf("element %d of %s", max(earlier.low.N, later.low.N), describe(target))
	}
	var f finding.Fault
	if earlier.rank == later.rank {
		f = fault(later.at, "%s races with %s at %s, which uses %s and is not complete, so the result is undefined; "+
			"call Flush, Unlock or Fence between them", later, earlier, earlier.at, element)
	} else {
		f = fault(later.at, "with %d ranks, %s on rank %d races with %s at %s on rank %d: both use %s, and neither is complete before the other starts, "+
			"so the result is undefined; %s", t.Size, later, later.rank, earlier, earlier.at, earlier.rank, element, advice(earlier, later))
		f.AnySize = true
	}
	also(&f, earlier.at, fmt.Sprintf("rank %d uses it here", earlier.rank))
	for _, u := range [...]*use{earlier, later} {
		if u.access != nil {
			blameEpoch(&f, u.access)
		}
	}
	t.Report(f)
}

func advice(a, b *use) string {
	if len(a.locks)+len(b.locks) > 0 {
		return "do both under an exclusive Lock, or complete one with Flush and then let the other rank know"
	}
	return "put a Fence between them, or use other elements"
}

// blameEpoch makes one mistake of all that follows from one missing completion.
func blameEpoch(f *finding.Fault, a *model.Access) {
	for _, other := range a.Window.Incomplete {
		f.Keys = append(f.Keys, other.At)
	}
}
