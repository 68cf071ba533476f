package replay

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A speculation runs all paths from a branch on an unknown until they have met
// again, in the order of their blocks. It fails as soon as one of them has an
// effect that can't be taken back.
type speculation struct {
	t       *thread
	base    checkpoint
	pending []*path // by order
	regs    []value // as they were, once a loop may have overwritten some
}

// A path is one way through a speculation, waiting at the end of a jump.
type path struct {
	jump
	order   int
	guard   *guard
	writes  []write // with the values on this path
	carried []value // beside Func.Carried
}

// A guard is the condition under which a path is taken.
type guard struct {
	parent *guard
	cond   value
	depth  int
	vague  bool // cond is about some trip of a summarized loop
	byIf   bool // some condition is about more than how often a loop runs
}

func (g *guard) and(cond value, vague, byIf bool) *guard {
	if g == nil {
		return &guard{nil, cond, 1, vague, byIf}
	}
	return &guard{g, cond, g.depth + 1, vague || g.vague, byIf || g.byIf}
}

// below returns the conditions from g up to, but without, its ancestor.
func (g *guard) below(ancestor *guard) value {
	cond := boolean(true)
	for ; g != ancestor; g = g.parent {
		if cond.kind == kInt {
			cond = g.cond
		} else if cond = and(g.cond, cond); cond.arms() > maxArms {
			cond = derive(saltBlur, cond)
		}
	}
	return cond
}

// unite returns the guard of two paths together, and a condition that holds on the first alone.
func unite(a, b *guard) (both *guard, first value) {
	x, y := a, b
	for x != y {
		if y == nil || x != nil && x.depth > y.depth {
			x = x.parent
		} else {
			y = y.parent
		}
	}
	p, q := a.below(x), b.below(x)
	switch {
	case a == x || b == x: // only after a summarized loop
		return x, derive(saltBlur, p, q)
	case same(p, not(q)):
		return x, p
	case b.depth < a.depth:
		first = not(q)
	default:
		first = p
	}
	either := or(p, q)
	if either.arms() > maxArms {
		either = derive(saltBlur, either)
	}
	return x.and(either, a.vague || b.vague, a.byIf || b.byIf), first
}

// mergeBranch runs both sides of the current block's branch, and returns the jump at which they meet.
func (t *thread) mergeBranch(cond value) (jump, bool) {
	return t.speculate(t.frame.site(), func(s *speculation) { s.fork(nil, cond) })
}

// speculate runs the paths that start adds. If it fails, it leaves all as it was
// and notes the site as loud, so as not to try again.
func (t *thread) speculate(site uint64, start func(*speculation)) (jump, bool) {
	if t.speculating == 0 && t.loud[site] {
		return jump{}, false
	}
	f := t.frame
	block, index, loops := f.block, f.index, f.saveLoops()
	s := &speculation{t: t, base: t.checkpoint()}
	t.speculating++
	f.forked = true
	start(s)
	last := s.run()
	f.forked = false
	t.speculating--
	if t.halt != interrupted {
		t.merged[site] = true
		return last, t.halt == running
	}
	t.rollBack(s.base)
	copy(f.regs, s.regs)
	f.block, f.index = block, index
	f.restoreLoops(loops)
	if t.speculating == 0 {
		t.halt, t.loud[site] = running, true
		t.covered++ // later runs have a new guess to make
		if t.merged[site] {
			t.restart() // ranks must treat the site alike, or their values would seem to differ
		}
	}
	return jump{}, false
}

func (s *speculation) run() jump {
	t := s.t
	for len(s.pending) > 0 {
		p := s.pending[0]
		s.pending = s.pending[1:]
		s.resume(p)
		if len(s.pending) == 0 && !t.frame.summarizing() {
			return p.jump
		}
		s.follow(p)
		if t.halt == dead {
			t.halt = running
		}
		if t.halt != running {
			return jump{}
		}
	}
	t.die()
	return jump{}
}

// follow runs a path until it forks, ends, or must wait for another.
func (s *speculation) follow(p *path) {
	t, f := s.t, s.t.frame
	defer func(was bool) { t.underIf = was }(t.underIf)
	t.underIf = t.underIf || p.guard != nil && p.guard.byIf
	for j := p.jump; ; {
		if j.back {
			if s.regs == nil {
				s.regs = slices.Clone(f.regs)
				t.steps += len(f.regs) / 16
			}
			if !s.repeat(j) {
				return
			}
		}
		t.enter(j)
		succ, cond := t.runBlock()
		switch {
		case t.halt != running:
			return
		case succ == undecided:
			s.fork(p.guard, cond)
			return
		}
		j = t.jump(succ, true)
		if len(s.pending) == 0 && !f.summarizing() || len(s.pending) > 0 && s.order(j) >= s.pending[0].order ||
			int(j.to) == len(f.fn.Blocks)-1 {
			s.suspend(j, p.guard)
			return
		}
	}
}

func (s *speculation) fork(g *guard, cond value) {
	t, f := s.t, s.t.frame
	jumps := [2]jump{t.jump(0, true), t.jump(1, true)}
	vague, byIf := f.summarizing(), !f.fn.decidesTrips(f.block)
	for _, l := range f.loops {
		l.mayHaveEnded = l.mayHaveEnded || !l.Contains(jumps[0].to) || !l.Contains(jumps[1].to)
	}
	a, b := s.capture(jumps[0], g.and(cond, vague, byIf)), s.capture(jumps[1], g.and(not(cond), vague, byIf))
	s.add(a)
	s.add(b)
}

// order places a back edge after its loop's last block, inner loops first.
func (s *speculation) order(j jump) int {
	const slots = code.MaxLoopDepth + 2
	if fn := s.t.frame.fn; j.back {
		loop := &fn.Loops[fn.Blocks[j.to].Loop]
		return int(loop.End+1)*slots - int(loop.Depth)
	}
	return int(j.to) * slots
}

func (s *speculation) suspend(j jump, g *guard) { s.add(s.capture(j, g)) }

func (s *speculation) capture(j jump, g *guard) *path {
	t, f := s.t, s.t.frame
	p := &path{jump: j, order: s.order(j), guard: g, writes: s.written()}
	for _, c := range f.fn.Carried {
		p.carried = append(p.carried, f.regs[c.Reg])
	}
	t.steps += 4 + (len(p.writes)+len(p.carried))/4
	return p
}

// written returns the objects that the running path has written, with their values.
func (s *speculation) written() []write {
	writes := s.t.since(s.base)
	for i, w := range writes {
		writes[i].old = w.obj.val
	}
	return writes
}

func (s *speculation) resume(p *path) {
	t, f := s.t, s.t.frame
	t.rollBack(s.base)
	for _, w := range p.writes {
		t.set(w.obj, w.old)
	}
	for i, c := range f.fn.Carried {
		f.regs[c.Reg] = p.carried[i]
	}
	f.leaveLoops(p.to)
}

func (s *speculation) add(p *path) {
	i, found := slices.BinarySearchFunc(s.pending, p.order, func(q *path, order int) int { return cmp.Compare(q.order, order) })
	if found {
		s.merge(s.pending[i], p)
	} else {
		s.pending = slices.Insert(s.pending, i, p)
	}
}

// merge makes a stand for b too.
func (s *speculation) merge(a, b *path) {
	t, fn := s.t, s.t.frame.fn
	exact := a.guard != nil && b.guard != nil && !a.guard.vague && !b.guard.vague
	both, cond := unite(a.guard, b.guard)
	exact = exact && cond.kind == kUnknown
	a.guard = both
	// Slices are merged by what they hold, so both paths' writes must be in sight.
	t.rollBack(s.base)
	onB := make(map[*object]value, len(b.writes))
	for _, w := range b.writes {
		onB[w.obj] = w.old
	}
	pairs := make([][2]value, 0, len(a.writes)+len(b.writes))
	for _, w := range a.writes {
		other, ok := onB[w.obj]
		if !ok {
			other = w.obj.val
		}
		delete(onB, w.obj)
		pairs = append(pairs, [2]value{w.old, other})
	}
	for _, w := range b.writes {
		if _, ok := onB[w.obj]; ok {
			a.writes, pairs = append(a.writes, w), append(pairs, [2]value{w.obj.val, w.old})
		}
	}
	for _, w := range slices.Concat(b.writes, a.writes) {
		t.set(w.obj, w.old)
	}
	for i, pair := range pairs {
		a.writes[i].old = t.join(pair[0], pair[1], cond, exact).shared()
		t.set(a.writes[i].obj, a.writes[i].old)
	}
	for i := range a.args {
		a.args[i] = t.join(a.args[i], b.args[i], cond, exact)
	}
	for i, c := range fn.Carried {
		if fn.dominates(c.Block, a.to) {
			a.carried[i] = t.join(a.carried[i], b.carried[i], cond, exact)
		}
	}
}

func (fn *function) dominates(a, b int32) bool {
	for b > a {
		b = fn.Blocks[b].Idom
	}
	return a == b
}

// effect reports whether the thread may do something that can't be taken back.
// If not, it ends the speculation under way.
func (t *thread) effect() bool {
	if t.speculating > 0 && t.halt == running {
		t.halt = interrupted
	}
	return t.halt == running
}
