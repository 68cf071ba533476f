package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A loopState is one execution of a loop.
type loopState struct {
	*code.Loop
	key, site uint64
	value.Traversal
	// What the thread had done when the loop began.
	steps, effects, collectives, built, flops int
	markedAt                                  int // the step at which its counter was first marked

	mayHaveEnded bool           // a speculation has taken an exit whose condition is unknown
	passes       int            // made over it with summary values; 0 if it runs concretely
	cases        int            // of a table, each of which needs a pass
	before       []memory.Write // memory at the start of the current pass
	serial       int            // of the last object made before that pass
	count        value.Value    // what decides how often a summarized loop runs

	probed bool
	pads   bool // it goes on until a process's own count has reached the greatest of all

	cut      *cutInProgress
	firstCut *cutInProgress
	cuts     int
	stayedOn uint64 // the last guess that kept it going
}

// How many steps a loop that only computes may take before it is summarized.
// Loops that build tables get most, since peers and tags come from those.
const (
	numericLoopSteps    = 1_000
	plainLoopSteps      = 6_000
	structuralLoopSteps = 60_000
	maxPasses           = 4
)

func (t *Thread) startLoop(loop *code.Loop) {
	f := t.Frame
	f.loops = append(f.loops, &loopState{
		Loop: loop, key: f.Moment(), site: ^f.Site(),
		steps: t.Steps - t.othersSteps, effects: t.Effects, collectives: t.Meetings, built: t.built, flops: t.flops,
	})
}

// savedLoops holds a frame's loops as they were, for work that is taken back.
type savedLoops struct {
	loops  []*loopState
	states []loopState
}

func (f *Frame) saveLoops() savedLoops {
	s := savedLoops{loops: slices.Clone(f.loops)}
	for _, l := range f.loops {
		s.states = append(s.states, *l)
	}
	return s
}

func (f *Frame) restoreLoops(s savedLoops) {
	f.loops = s.loops
	for i, l := range s.loops {
		*l = s.states[i]
	}
}

// leaveLoops ends the loops that do not contain the block.
func (f *Frame) leaveLoops(block int32) {
	for l := f.loop(); l != nil && !l.Contains(block); l = f.loop() {
		l.Done = true
		f.loops = f.loops[:len(f.loops)-1]
	}
}

func (f *Frame) summarizing() bool {
	return slices.ContainsFunc(f.loops, func(l *loopState) bool { return l.passes > 0 })
}

// openLoop returns the innermost loop of unknown length that a speculation is in, or nil.
func (t *Thread) openLoop() *loopState {
	for f := t.Frame; f != nil && t.Speculating > 0; f = f.Parent {
		for _, l := range slices.Backward(f.loops) {
			if l.mayHaveEnded && (l.Counter == nil || l.passes > 0 || l.Counter.Bound >= 0 && f.regs[l.Counter.Bound].Is(value.Natural)) {
				return l
			}
		}
	}
	return nil
}

// repeat handles a back edge outside a speculation. It returns the jump to take,
// which either starts a trip or is where a summary of the loop came out.
func (t *Thread) repeat(j jump) (next jump, isTrip bool) {
	t.Frame.leaveLoops(j.to)
	l := t.Frame.loop()
	quiet := t.Effects == l.effects && (t.Speculating > 0 || !t.loud[l.site])
	if quiet && t.sweepPays(l, j) {
		j.args = slices.Clone(j.args)
		if out, _ := t.trySweep(l, j, true, false); t.Halt != Running {
			return j, false
		} else if len(out) == 1 {
			return out[0], false
		}
	}
	if quiet && t.tooLong(l, j) {
		j.args = slices.Clone(j.args)
		again := j
		again.args = slices.Clone(j.args)
		next, ok := t.speculate(l.site, func(s *speculation) {
			l.mayHaveEnded = true
			s.follow(&path{jump: again})
		})
		if ok || t.Halt != Running {
			return next, false
		}
		quiet = false
	}
	l.Trips++
	if !quiet {
		t.shorten(l, j)
	}
	return j, true
}

// remaining returns how many trips a counting loop has left at its back edge.
func (t *Thread) remaining(l *loopState, j jump) (int64, bool) {
	c := l.Counter
	if c == nil {
		return 0, false
	}
	step := t.pin(t.get(c.Step))
	gap, ok := value.Distance(t.pin(t.get(c.Bound)), j.args[c.Phi])
	if !ok || step.Kind != value.KindInt || step.N <= 0 {
		return 0, false
	}
	return c.TripsLeft(gap, step.N)
}

// hasKnownEnd reports whether a loop counts from one known number to another.
func (t *Thread) hasKnownEnd(l *loopState) bool {
	f, c := t.Frame, l.Counter
	return c != nil && value.AllInts(t.pin(t.get(c.Bound)), t.pin(f.regs[f.Func.Blocks[l.Header].Phis[c.Phi]]))
}

// cost returns how many steps the loop will have taken after that many more trips.
func (t *Thread) cost(l *loopState, more int64) int64 {
	spent := int64(t.Steps - t.othersSteps - l.steps)
	return spent + spent/int64(l.Trips+1)*min(more, 1<<30)
}

func (t *Thread) tooLong(l *loopState, j jump) bool {
	left, counted := t.remaining(l, j)
	limit := int64(plainLoopSteps)
	switch {
	case counted && left <= 2: // a summary takes as long
		return false
	case !counted && l.mayHaveEnded:
		return true
	case (t.built != l.built || l.Builds && l.Trips < 32) && t.Whole && !l.mayHaveEnded:
		if limit = structuralLoopSteps; counted && t.cost(l, left) > limit/2 {
			t.Shrink(t.pin(t.get(l.Counter.Bound)))
		}
	case l.Numeric, t.flops != l.flops && !l.Structural:
		limit = numericLoopSteps
	case l.Structural && !l.mayHaveEnded:
		limit = structuralLoopSteps
	}
	return t.cost(l, left) > limit
}

// repeat handles a back edge inside a speculation, and reports whether the path
// goes on. It does not once a pass over the loop has generalized nothing more:
// the paths that left the loop during that pass then stand for all trips.
func (s *speculation) repeat(j jump) bool {
	t, f := s.t, s.t.Frame
	l := f.loop()
	if l.passes == 0 && !t.tooLong(l, j) {
		l.Trips++
		return true
	}
	if c := l.Counter; l.passes == 0 && c != nil {
		t.tryLastTrip(l, j)
		l.count = value.Derive(value.SaltLen, j.args[c.Phi], t.pin(t.get(c.Step)), t.pin(t.get(c.Bound)))
	}
	l.Trips++
	t.Generalized = l.passes == 0
	if l.passes > 0 {
		s.generalize(l)
	}
	for i, phi := range f.Func.Blocks[j.to].Phis {
		j.args[i] = l.evened(t.Blur(f.regs[phi], j.args[i], l.count))
	}
	if l.passes++; (!t.Generalized || l.passes > maxPasses+l.cases) && l.Trips > l.cases {
		return false
	}
	l.before, l.serial = s.written(), t.Serial
	return true
}

func (s *speculation) generalize(l *loopState) {
	t := s.t
	before := make(map[*value.Object]value.Value, len(l.before))
	for _, w := range l.before {
		before[w.Obj] = w.Val
	}
	for _, w := range t.WritesSince(s.base) {
		if old, ok := before[w.Obj]; ok {
			w.Val = old
		}
		if w.Obj.Serial <= l.serial {
			t.Set(w.Obj, t.Blur(w.Val, w.Obj.Val, l.count))
		}
	}
}

// evened returns what a variable holds after the loop. If that pads, all processes may have the same length or count.
func (l *loopState) evened(v value.Value) value.Value {
	if s, ok := v.P.(*value.Slice); ok && l.pads {
		padded := *s
		padded.Length.Marks |= value.Murky
		v.P = &padded
	} else if l.pads && v.Kind == value.KindUnknown {
		v.Marks |= value.Murky
	}
	return v
}
