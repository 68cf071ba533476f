package replay

import (
	"cmp"
	"go/token"
	"math/bits"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A long loop that communicates can't be summarized, so replay cuts trips out of
// it: it watches a few, forgets what those changed, and moves the counter on.
// All ranks that run the loop cut the same trips, which keeps their messages paired.

// A sharedLoop is what the ranks know of each other's way through one loop.
type sharedLoop struct {
	ranks    uint64 // that have been round it
	furthest int    // trip that any rank has reached
	cuts     []cut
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
	start   checkpoint
	args    []value
	pending []*request
}

const (
	sharedLoopSteps = 10_000  // a loop that all ranks run may take this long uncut
	loneLoopSteps   = 100_000 // cutting any other loses the pairing of messages
	lastTrips       = 3       // run after the last cut
	maxLandmarks    = 3
	maxCuts         = maxLandmarks + 3
)

func (t *thread) shorten(l *loopState, j jump) {
	if c := l.Counter; c != nil {
		j.args[c.Phi].marks |= counting
	}
	shared := t.loops[l.key]
	if shared == nil {
		shared = new(sharedLoop)
		t.loops[l.key] = shared
	}
	shared.ranks |= 1 << t.id
	if l.cut == nil && l.cuts == len(shared.cuts) && (l.trips > shared.furthest || t.effects == l.effects) {
		if c, ok := t.planCut(l, j, shared); ok {
			shared.cuts = append(shared.cuts, c)
		}
	}
	shared.furthest = max(shared.furthest, l.trips)
	switch {
	case l.cuts > maxCuts && l.Counter == nil:
		t.giveUp("this loop does not seem to end")
	case l.cut != nil && l.trips == l.cut.to:
		t.applyCut(l, j, shared)
		l.cut = nil
	case l.cut == nil && l.cuts < len(shared.cuts) && l.trips >= shared.cuts[l.cuts].from:
		c := shared.cuts[l.cuts]
		l.cuts++
		if left, ok := t.remaining(l, j); t.effects != l.effects && (l.trips > c.from || ok && left != c.left) {
			t.loosen()
		}
		c.to += l.trips - c.from
		l.cut = &cutInProgress{c, t.checkpoint(), slices.Clone(j.args), slices.Clone(t.pending)}
		l.firstCut = cmp.Or(l.firstCut, l.cut)
	}
}

// period is how many trips to watch. What is back at its old value after as many,
// such as a pair of buffers or a rank that takes turns, is taken to cycle.
func (t *thread) period() int64 {
	if t.size == 3 {
		return 6
	}
	return 4
}

func (t *thread) planCut(l *loopState, j jump, shared *sharedLoop) (cut, bool) {
	period := t.period()
	left, counted := t.remaining(l, j)
	c := cut{from: l.trips, to: l.trips + int(period), left: -1}
	limit := int64(loneLoopSteps)
	switch {
	case len(shared.cuts) > 0 && l.trips < shared.cuts[len(shared.cuts)-1].to+int(period):
		return c, false // the landmark is still ahead
	case len(shared.cuts) > 0 && (l.trips-shared.cuts[0].from)%int(period) != 0:
		return c, false // what cycles must be where it was at the first cut
	case t.effects == l.effects:
		limit = numericLoopSteps
	case bits.OnesCount64(shared.ranks) == t.size:
		limit = sharedLoopSteps
	case l.trips < 8:
		return c, false // the other ranks may be on their way
	}
	if t.cost(l, left) <= limit || counted && left < 2*period+lastTrips {
		return c, false
	}
	if counted {
		c.left, c.skip = left, left-period-lastTrips
		if ahead, ok := t.nextLandmark(l, j); ok && ahead-period < c.skip && len(shared.cuts) < maxLandmarks {
			c.skip, c.landmark = ahead-period, true
		}
		c.skip -= c.skip % period
	}
	return c, true
}

// nextLandmark returns the trips until the counter nears a number that the loop tests it against.
func (t *thread) nextLandmark(l *loopState, j jump) (int64, bool) {
	now := j.args[l.Counter.Phi]
	if now.kind != kInt || l.Counter.Down || t.get(l.Counter.Step).n != 1 {
		return 0, false
	}
	for _, mark := range t.landmarks {
		if ahead := mark - 2 - now.n; ahead >= t.period() {
			return ahead, true
		}
	}
	return 0, false
}

func (t *thread) applyCut(l *loopState, j jump, shared *sharedLoop) {
	if len(t.pending) != len(l.cut.pending) {
		return // each trip starts or completes a request, and all of those count
	}
	var by value
	if t.effects != l.effects {
		alone := bits.OnesCount64(shared.ranks) < t.size
		if alone || len(t.pending) > 0 {
			t.loosen()
		}
		if alone {
			by.marks = murky
		}
		if t.collectives != l.collectives {
			t.note(turn{doubt: alone, cut: true})
		}
	}
	left, counted := t.remaining(l, j)
	if len(t.landmarks) > 0 && l.cut.skip > 0 { // a skipped trip may be the one that waits
		t.forgetRequests(func(q *request) bool { return slices.Contains(l.cut.pending, q) })
	}
	// What has changed at a landmark since the first cut may change in the skipped trips too.
	for _, watched := range slices.Compact([]*cutInProgress{l.cut, l.firstCut}) {
		t.generalize(watched.start, func(old, now value) value { return t.forget(old, now, by) })
		for i := range j.args {
			if !counted || i != l.Counter.Phi {
				j.args[i] = t.forget(watched.args[i], j.args[i], by)
			}
		}
	}
	if c := l.Counter; counted {
		move := max(0, min(l.cut.skip, left-1)) * t.get(c.Step).n
		if c.Down {
			move = -move
		}
		j.args[c.Phi] = add(j.args[c.Phi], integer(move))
	}
}

// forget returns what a location may hold after skipped trips, given what it held
// before and after the watched ones. It goes on pointing where it did.
func (t *thread) forget(old, now, by value) value {
	switch {
	case same(old, now):
		return now
	case now.kind == kSlice && !same(t.slice(old).length, t.slice(now).length) && !t.holdsRefs(t.slice(now)):
		return t.blur(old, now, by)
	case now.refers():
		return now
	case now.kind != kAggregate || now.p.(*aggregate).keys != nil:
		return t.blur(old, now, by)
	}
	a := now.owned(-1, now.p.(*aggregate).isArray)
	a.epoch = 0
	changed := 0
	for i := range a.elems {
		changed += int(boolean(!same(old.part(i), a.elems[i])).n)
		a.elems[i] = t.forget(old.part(i), a.elems[i], by)
	}
	a.rest = t.forget(old.rest(), a.rest, by)
	v := value{kind: kAggregate, p: a}
	if a.isArray && changed >= int(t.period()) && !anyPart(v, value.refers) {
		return uniformArray(t.anyElement(v)) // the loop is working its way through the array
	}
	return v
}

// noteOperands learns from arithmetic which trips, sizes and flag values are worth a try.
func (t *thread) noteOperands(in *code.Instr, x, y value) {
	if in.Tok == token.REM && x.is(counting) && y.kind == kInt {
		t.addLandmark(y.n)
	}
	block := &t.frame.fn.Blocks[t.frame.block]
	if in.Tok.Precedence() != token.EQL.Precedence() || !x.isConstant() || !y.isConstant() {
		return
	}
	if l := t.frame.loop(); l != nil && l.Counter != nil && slices.Contains(in.Args, l.Counter.Bound) {
		return
	}
	if x.marks&contagious == 0 {
		x, y = y, x
	}
	if x.is(counting) && y.kind == kInt {
		t.addLandmark(y.n)
	}
	if x.is(fromRank) && x.why == nil {
		t.checkedSize = true
	}
	if y.marks&contagious != 0 || len(block.Succs) == 2 && t.frame.fn.entersLoop(block) {
		return
	}
	if x.is(fromFlag) {
		t.hintFlag(x, y)
	}
	if x.is(fromRank) && y.kind == kInt && (x.n == int64(t.id) || x.n == int64(t.size)) {
		t.hintSize(y.n, x.why == nil)
	}
}

func (t *thread) addLandmark(n int64) {
	if i, found := slices.BinarySearch(t.landmarks, n); !found && len(t.landmarks) < 32 {
		t.landmarks = slices.Insert(t.landmarks, i, n)
	}
}
