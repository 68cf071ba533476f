package window

import (
	"bytes"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/history"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/internal/vclock"
)

// maxShadowed is the largest part of a window, in bytes, in which plain stores are looked for.
// Each message and each atomic costs a pass over it.
const maxShadowed = 1 << 20

// A checker finds the races on this rank's part of a window. Outside strict
// mode it is nil, and its methods do nothing. The engine's lock guards it.
//
// It sees plain stores by their effect: each time before the rank's clock moves, it compares the
// memory with a copy that only accesses change. Plain loads have no effect, and go unseen.
type checker struct {
	w       *Window
	rank    int // in the job
	history history.History
	// open holds the completions of the incomplete accesses from each rank, and
	// buffers those of this rank's accesses to each that have their buffers here.
	open, buffers []*history.Completion
	// What was known to those who have released the lock, and to those who held it exclusively.
	released, written vclock.Clock
	shadow            []byte
	race              error // of a store, which no call has reported yet
}

func newChecker(w *Window) *checker {
	job, size := w.engine.Job(), len(w.targets)
	c := &checker{w: w, rank: job.Rank(), open: make([]*history.Completion, size), buffers: make([]*history.Completion, size)}
	c.released, c.written = make(vclock.Clock, job.Size()), make(vclock.Clock, job.Size())
	if len(w.own.data) <= maxShadowed {
		c.shadow = make([]byte, len(w.own.data))
	}
	return c
}

func pending(c **history.Completion) *history.Completion {
	if *c == nil {
		*c = new(history.Completion)
	}
	return *c
}

func settle(c **history.Completion, moment uint64) {
	if *c != nil {
		(*c).Moment, *c = moment, nil
	}
}

// enter checks a request before it is applied, and describes its race or returns "".
func (c *checker) enter(l *engine.Locked, from *target, r *request, at site.Site, clock vclock.Clock) string {
	if c == nil {
		return ""
	}
	a := &history.Access{Rank: from.peer, Start: r.offset, End: r.offset + r.n, What: methodNames[r.method], Site: at}
	a.Atomic, a.Writes = r.action >= actUpdate, r.writes()
	if r.method.blocks() {
		a.Completion = &history.Completion{Moment: clock[from.peer]}
	} else {
		a.Completion = pending(&c.open[from.rank])
	}
	if c.findStores(a.Start, a.End, l.Now()); from.peer == c.rank {
		clock = l.Now()
	}
	return c.describe(c.history.Enter(a, clock))
}

func (r *request) writes() bool {
	return r.action != actGet && (r.action != actFetch || r.code != opNoOp)
}

// applied follows a request, and returns what its origin now knows. An atomic that sees
// another's value comes after it, which is how programs build their own locks and flags.
func (c *checker) applied(r *request, clock vclock.Clock) vclock.Clock {
	if c == nil {
		return nil
	}
	start, end := r.offset, r.offset+r.n
	if r.action == actFetch || r.action == actSwap {
		clock = clock.Join(c.history.Acquire(start, end))
	}
	if r.writes() {
		if c.noteWritten(c.w.own.data[start*c.w.size : end*c.w.size]); r.action >= actUpdate {
			c.history.Release(start, end, clock)
		}
	}
	return clock
}

// complete notes that a rank's accesses are complete.
func (c *checker) complete(from *target, clock vclock.Clock) {
	if c != nil {
		settle(&c.open[from.rank], clock[from.peer])
	}
}

// enterBuffers checks the buffers of this rank's request to t, as far as they lie in its own part.
func (c *checker) enterBuffers(l *engine.Locked, t *target, r *request, at site.Site) error {
	for i, buffer := range [...][]byte{r.src, r.dst} {
		start, end := c.w.elementsOf(buffer)
		if start == end {
			continue
		}
		c.findStores(start, end, l.Now())
		a := &history.Access{Rank: c.rank, Start: start, End: end, Writes: i == 1, Completion: pending(&c.buffers[t.rank]),
			What: "the buffer of " + methodNames[r.method], Site: at}
		if race := c.history.Enter(a, l.Now()); race != nil {
			return fmt.Errorf("%w: %s", errs.ErrRace, c.describe(race))
		}
	}
	return nil
}

// completeBuffers notes that this rank's requests to t are about to be complete.
func (c *checker) completeBuffers(l *engine.Locked, t *target) {
	if c != nil {
		settle(&c.buffers[t.rank], l.Now()[c.rank])
	}
}

func (c *checker) noteUnlock(clock vclock.Clock, exclusive bool) {
	if c != nil {
		if c.released = c.released.Join(clock); exclusive {
			c.written = c.written.Join(clock)
		}
	}
}

// lockClock returns what a rank knows once it has the lock. Shared locks do not order one another.
func (c *checker) lockClock(exclusive bool) vclock.Clock {
	switch {
	case c == nil:
		return nil
	case exclusive:
		return c.released
	}
	return c.written
}

// noteWritten notes that an access has written to memory, which may lie anywhere.
func (c *checker) noteWritten(memory []byte) {
	if c != nil && c.shadow != nil {
		start, end := c.w.elementsOf(memory)
		copy(c.shadow[start*c.w.size:end*c.w.size], c.w.own.data[start*c.w.size:])
	}
}

// Witness implements [engine.Witness].
func (c *checker) Witness(now vclock.Clock) { c.findStores(0, c.w.self().length, now) }

// findStores enters the plain stores to some elements since the rank's clock last moved.
func (c *checker) findStores(start, end int, now vclock.Clock) {
	data, size := c.w.own.data, c.w.size
	same := func(start, end int) bool {
		return bytes.Equal(data[start*size:end*size], c.shadow[start*size:end*size])
	}
	if c.shadow == nil || same(start, end) {
		return
	}
	const stride = 64
	done := &history.Completion{Moment: now[c.rank]}
	for at := start; at < end; at++ {
		if next := min(at+stride, end); at%stride == 0 && same(at, next) {
			at = next - 1
			continue
		}
		first := at
		for at < end && !same(at, at+1) {
			at++
		}
		if copy(c.shadow[first*size:at*size], data[first*size:]); c.w.own.lent.Load() {
			c.shadow = nil // any rank of the host may be the one that stores
			return
		}
		store := &history.Access{Rank: c.rank, Start: first, End: at, Writes: true, Completion: done, What: "a store to Local"}
		if race := c.history.Enter(store, now); race != nil && c.race == nil {
			c.race = fmt.Errorf("%w: %s", errs.ErrRace, c.describe(race))
		}
	}
}

// takeRace returns the race of a store, once.
func (c *checker) takeRace() (race error) {
	if c != nil {
		race, c.race = c.race, nil
	}
	return race
}

func (c *checker) describe(r *history.Race) string {
	if r == nil {
		return ""
	}
	name := func(a *history.Access) string {
		if a.Site == 0 {
			return fmt.Sprintf("%s on rank %d", a.What, a.Rank)
		}
		return fmt.Sprintf("%s at %v on rank %d", a.What, a.Site, a.Rank)
	}
	advice := "complete the first with Flush, Unlock or Fence"
	if r.Earlier.Rank != r.Later.Rank {
		advice = "put a Fence between them, or give each an exclusive Lock"
	}
	return fmt.Sprintf("%s and %s both use element %d of target %d, and neither is complete before the other starts; %s",
		name(r.Earlier), name(r.Later), r.Element, c.w.comm.Rank(), advice)
}
