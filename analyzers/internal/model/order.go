package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
)

// Accesses to windows race unless the program orders them, whatever order replay happens to run them in.
// So each rank has a vector clock, which messages, collectives and some locks pass on.

// A Clock says what is sure to have happened before some point of a rank's run. It never changes.
type Clock struct {
	past []int // for each rank, the number of its moments
	// unsure says that more may have happened than replay knows.
	unsure bool
}

// A Moment is a stretch of one rank's run.
type Moment struct{ Rank, N int }

// Follows reports whether a moment is past.
func (c Clock) Follows(m Moment) bool { return m.Rank < len(c.past) && m.N < c.past[m.Rank] }

// order is a rank's place among the others.
type order struct {
	clock   Clock
	moment  int
	hunches int // those that the clock accounts for
}

// Moment returns the moment that the rank is in.
func (k *Rank) Moment() Moment { return Moment{k.Proc.ID, k.order.moment} }

// Clock returns the rank's clock, and whether that holds all that precedes the thread.
// A rank that acts on data which replay does not know may have waited for anything.
func (t Thread) Clock() (_ Clock, sure bool) {
	t.noteHunches()
	return t.order.clock, !t.order.clock.unsure && !t.Unsynced && t.Replay.Loose == "" && !t.Frame.Guessing()
}

func (k *Rank) noteHunches() {
	o := &k.order
	for _, h := range k.Proc.Hunches[min(o.hunches, len(k.Proc.Hunches)):] {
		o.clock.unsure = o.clock.unsure || h.Murky || h.Why != nil && h.Loop
	}
	o.hunches = len(k.Proc.Hunches)
}

// publish returns the rank's clock for others to learn, and begins a new moment.
func (k *Rank) publish() Clock {
	if len(k.windows) == 0 {
		return Clock{}
	}
	k.noteHunches()
	c := Clock{make([]int, len(k.Ranks)), k.order.clock.unsure}
	copy(c.past, k.order.clock.past)
	k.order.moment++
	c.past[k.Proc.ID] = k.order.moment
	return c
}

func (k *Rank) learn(other Clock) {
	c := Clock{make([]int, len(k.Ranks)), k.order.clock.unsure || other.unsure}
	copy(c.past, k.order.clock.past)
	for i, n := range other.past {
		c.past[i] = max(c.past[i], n)
	}
	k.order.clock = c
}

// learnFrom notes the order that a complete request, or a probe, brings.
func (t Thread) learnFrom(q *Request) {
	if len(t.windows) == 0 {
		return
	}
	switch e := q.Entry; {
	case e != nil && e.round != nil && e.round.full():
		t.noteHunches()
		for _, other := range e.round.entries {
			t.learn(other.clock)
		}
		// Whatever the ranks did unseen, they did before they met.
		if len(e.round.entries) == len(t.Ranks) && !e.Call.Nonblocking {
			t.order.clock.unsure = false
		}
	case e != nil:
		t.order.clock.unsure = true
	case q.isNull() || q.Sending && !q.Call.Synchronous:
	case q.Partner != nil:
		t.learn(q.Partner.clock)
	case q.unpaired() != "":
		t.order.clock.unsure = true
	default: // its peers have got no further than they are now
		for _, k := range t.Ranks {
			t.learn(k.publish())
		}
	}
	t.blurWindows()
}

// A WindowLock is a rank's hold on one target of a window, or on all.
type WindowLock struct {
	*Operation
	Window    *Window
	Target    Target
	Exclusive bool
	Since     hunch.Since
	// Doubtful says that it may have been released unseen.
	Doubtful bool
	Taken    Moment
	Released *Moment
	clock    Clock // at its release
}

// Excludes reports whether two ranks can't hold the locks together. If replay can't tell, it says unsure.
func (l *WindowLock) Excludes(other *WindowLock, unsure bool) bool {
	if l.Window.Comm.Group != other.Window.Comm.Group || !l.Exclusive && !other.Exclusive {
		return false
	}
	return l.Target.Covers(other.Target) && l.Target.isPlain() && other.Target.isPlain() || unsure && l.Target.MayCover(other.Target)
}

// rivals yields the other ranks' locks that are sure to exclude l, held or released.
func (l *WindowLock) rivals(yield func(*WindowLock) bool) {
	for _, m := range l.Window.Comm.Members {
		if w := m.Owner.windows[m]; w != nil && w != l.Window {
			for _, other := range slices.Concat(w.Locks, w.released) {
				if !other.Doubtful && l.Excludes(other, false) && !yield(other) {
					return
				}
			}
		}
	}
}

// holder returns a lock that keeps l from being taken, or nil.
func (l *WindowLock) holder() *WindowLock {
	for other := range l.rivals {
		if other.Released == nil {
			return other
		}
	}
	return nil
}

// acquire waits for a lock. The order in which replay grants it counts only where no other is possible.
func (t Thread) acquire(l *WindowLock) {
	if !t.Await(&interp.Wait{Ready: func() bool { return l.holder() == nil }, Patient: true, Subject: l}) && t.Halt == interp.Running {
		if holder := l.holder(); !t.Replay.Aborted && !t.anyonePolls() {
			t.tellWindows(func(o WindowObserver) { o.LockedOut(t, l, holder) })
		}
		t.order.clock.unsure = true
	}
	for other := range l.rivals {
		if other.Released != nil && t.order.clock.Follows(other.Taken) {
			t.learn(other.clock)
		}
	}
	l.Taken = t.Moment()
}

// anyonePolls reports whether some thread may yet go on by itself.
func (j *Job) anyonePolls() bool {
	return slices.ContainsFunc(j.Ranks, func(k *Rank) bool {
		return slices.ContainsFunc(k.Proc.Threads, func(t *interp.Thread) bool {
			if !t.Live() || t.Waiting == nil {
				return false
			}
			_, forLock := t.Waiting.Subject.(*WindowLock)
			return t.Waiting.Patient && !forLock
		})
	})
}
