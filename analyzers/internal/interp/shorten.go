package interp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A long loop that communicates can't be summarized, so replay cuts trips out of
// it: it watches a few, forgets what those changed, and moves the counter on.
// All ranks that run the loop cut the same trips, which keeps their messages paired.

// A sharedLoop is what the ranks know of each other's way through one loop.
type sharedLoop struct {
	ranks    uint64 // that have been round it
	furthest int    // trip that any rank has reached
	cuts     []cut
	period   int64 // of the cuts

	asked  int // the furthest trip at which a rank has guessed whether to go on
	enough int // trips of a costly loop with an unknown bound, or 0
}

func (r *Run) sharedLoop(l *loopState) *sharedLoop {
	shared := r.loops[l.key]
	if shared == nil {
		shared = new(sharedLoop)
		r.loops[l.key] = shared
	}
	return shared
}

// A cut skips trips after watching those from one trip up to another.
type cut struct {
	from, to int
	skip     int64
	left     int64 // the trips that were left at from, or -1
	landmark bool
}

type cutInProgress struct {
	cut
	start      memory.Checkpoint
	args       []value.Value
	open, ever int // obligations
}

const (
	sharedLoopSteps = 10_000  // a loop that all ranks run may take this long uncut
	loneLoopSteps   = 100_000 // cutting any other loses the pairing of messages
	costlyTrip      = 500     // a setting that says how many of these there are is kept small
	lastTrips       = 3       // run after the last cut
	maxLandmarks    = 3
	maxCuts         = maxLandmarks + 3
)

func (t *Thread) shorten(l *loopState, j jump) {
	if c := l.Counter; c != nil {
		j.args[c.Phi].Marks |= value.Counting
		if bound := t.pin(t.get(c.Bound)); l.Trips == 1 && bound.Is(value.Settings) && t.Effects != l.effects && t.cost(l, 0) > costlyTrip {
			t.Assign(bound, plan.Count)
		}
	}
	l.markedAt = cmp.Or(l.markedAt, t.Steps)
	shared := t.sharedLoop(l)
	shared.ranks |= 1 << t.ID
	if l.cut == nil && l.cuts == len(shared.cuts) && (l.Trips > shared.furthest || t.Effects == l.effects) {
		if c, ok := t.planCut(l, j, shared); ok {
			shared.cuts = append(shared.cuts, c)
		}
	}
	shared.furthest = max(shared.furthest, l.Trips)
	switch {
	case l.cuts > maxCuts && l.Counter == nil:
		t.giveUp("this loop does not seem to end")
	case l.cut != nil && l.Trips == l.cut.to:
		t.applyCut(l, j, shared)
		l.cut = nil
	case l.cut == nil && l.cuts < len(shared.cuts) && l.Trips >= shared.cuts[l.cuts].from:
		c := shared.cuts[l.cuts]
		l.cuts++
		if left, ok := t.remaining(l, j); t.Effects != l.effects && (l.Trips > c.from || ok && left != c.left) {
			t.Loosen("replay has skipped trips of a long loop before it")
		}
		c.to += l.Trips - c.from
		open, ever := t.Host.Obligations(t.Process)
		l.cut = &cutInProgress{c, t.Checkpoint(), slices.Clone(j.args), open, ever}
		l.firstCut = cmp.Or(l.firstCut, l.cut)
	}
}

// period is how many trips to watch. What is back at its old value after as many,
// such as a pair of buffers or a rank that takes turns, is taken to cycle.
func (t *Thread) period() int64 {
	if t.Size == 3 {
		return 6
	}
	return 4
}

func (t *Thread) planCut(l *loopState, j jump, shared *sharedLoop) (cut, bool) {
	period, last := cmp.Or(shared.period, t.period()), int64(lastTrips)
	costly := t.cost(l, t.period()+lastTrips) > 2*t.allowance()
	if costly {
		period, last = cmp.Or(shared.period, 2), 1
	}
	left, counted := t.remaining(l, j)
	c := cut{from: l.Trips, to: l.Trips + int(period), left: -1}
	limit := int64(loneLoopSteps)
	switch {
	case len(shared.cuts) > 0 && l.Trips < shared.cuts[len(shared.cuts)-1].to+int(period):
		return c, false // the landmark is still ahead
	case len(shared.cuts) > 0 && (l.Trips-shared.cuts[0].from)%int(period) != 0:
		return c, false // what cycles must be where it was at the first cut
	case t.Effects == l.effects && (l.markedAt == t.Steps || min(t.indexedAt, t.turnedAt) > l.markedAt):
		return c, false // it picks this process's items from a list, and those may be yet to come
	case t.Effects == l.effects:
		limit = numericLoopSteps
	case bits.OnesCount64(shared.ranks) == t.Size:
		if limit = sharedLoopSteps; l.Counter == nil && t.Chosen() && t.Size == 2 {
			limit = loneLoopSteps // small settings may end it, by counters that a cut would forget
		}
	case l.Trips < 8:
		return c, false // the other ranks may be on their way
	}
	if t.cost(l, left) <= limit || counted && left <= period+last+(period-1) {
		return c, false
	}
	if counted {
		c.left, c.skip = left, left-period-last
		if ahead, ok := t.nextLandmark(l, j); ok && ahead-period < c.skip && len(shared.cuts) < maxLandmarks && (!costly || len(shared.cuts) == 0) {
			c.skip, c.landmark = ahead-period, true
		}
		c.skip -= c.skip % period
	}
	shared.period = period
	return c, true
}

// nextLandmark returns the trips until the counter nears a number that the loop tests it against.
func (t *Thread) nextLandmark(l *loopState, j jump) (int64, bool) {
	now := j.args[l.Counter.Phi]
	if now.Kind != value.KindInt || l.Counter.Down || t.pin(t.get(l.Counter.Step)).N != 1 {
		return 0, false
	}
	for _, mark := range t.landmarks {
		if ahead := mark - 2 - now.N; ahead >= t.period() {
			return ahead, true
		}
	}
	return 0, false
}

func (t *Thread) applyCut(l *loopState, j jump, shared *sharedLoop) {
	if open, _ := t.Host.Obligations(t.Process); open != l.cut.open {
		return // each trip starts or completes a request, and all of those count
	}
	t.Cuts++
	var by value.Value
	period := int(shared.period)
	if t.Effects != l.effects {
		alone := bits.OnesCount64(shared.ranks) < t.Size
		if alone || t.Owes() {
			t.Loosen("replay has skipped trips of a long loop before it")
		}
		if alone {
			by.Marks = value.Murky
		}
		if t.Meetings != l.collectives {
			t.note(trail.Turn{Doubt: alone, Cut: true})
		}
	}
	left, counted := t.remaining(l, j)
	if len(t.landmarks) > 0 && l.cut.skip > 0 { // a skipped trip may be the one that waits
		t.Host.Abandon(t, l.cut.ever)
	}
	// What has changed at a landmark since the first cut may change in the skipped trips too.
	for _, watched := range slices.Compact([]*cutInProgress{l.cut, l.firstCut}) {
		t.Generalize(watched.start, func(old, now value.Value) value.Value { return t.Forget(old, now, by, period) })
		for i := range j.args {
			if !counted || i != l.Counter.Phi {
				j.args[i] = t.Forget(watched.args[i], j.args[i], by, period)
			}
		}
	}
	if c := l.Counter; counted {
		move := max(0, min(l.cut.skip, left-1)) * t.pin(t.get(c.Step)).N
		if c.Down {
			move = -move
		}
		j.args[c.Phi] = value.Add(j.args[c.Phi], value.Int(move))
	}
}

func (t *Thread) addLandmark(n int64) {
	if i, found := slices.BinarySearch(t.landmarks, n); !found && len(t.landmarks) < 32 {
		t.landmarks = slices.Insert(t.landmarks, i, n)
	}
}
