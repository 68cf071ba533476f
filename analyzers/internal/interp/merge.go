package interp

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A speculation runs all paths from a branch on an unknown until they have met
// again, in the order of their blocks. It fails as soon as one of them has an
// effect that can't be taken back.
type speculation struct {
	t       *Thread
	base    memory.Checkpoint
	pending []*path       // by order
	regs    []value.Value // as they were, once a loop may have overwritten some
}

// A path is one way through a speculation, waiting at the end of a jump.
type path struct {
	jump
	order   int
	guard   *guard
	writes  []memory.Write // with the values on this path
	carried []value.Value  // beside Func.Carried
}

// A guard is the condition under which a path is taken.
type guard struct {
	parent *guard
	cond   value.Value
	depth  int
	vague  bool // cond is about some trip of a summarized loop
	byIf   bool // some condition is about more than how often a loop runs
}

func (g *guard) and(cond value.Value, vague, byIf bool) *guard {
	if g == nil {
		return &guard{nil, cond, 1, vague, byIf}
	}
	return &guard{g, cond, g.depth + 1, vague || g.vague, byIf || g.byIf}
}

// under reports whether g adds to another guard, or is it.
func (g *guard) under(ancestor *guard) bool {
	return g == ancestor || g != nil && g.parent.under(ancestor)
}

// below returns the conditions from g up to, but without, its ancestor.
func (g *guard) below(ancestor *guard) value.Value {
	cond := value.Bool(true)
	for ; g != ancestor; g = g.parent {
		if cond.Kind == value.KindInt {
			cond = g.cond
		} else if cond = value.And(g.cond, cond); cond.Arms() > value.MaxArms {
			cond = value.Derive(value.SaltBlur, cond)
		}
	}
	return cond
}

// implied returns the answer to cond that the conditions of the thread's path settle, if they do.
func (t *Thread) implied(cond value.Value) (answer, known bool) {
	for _, g := range t.guards {
		for ; g != nil; g = g.parent {
			if answer, known = implies(g.cond, true, cond); known {
				return answer, true
			}
		}
	}
	return false, false
}

// implies returns what follows for cond if another condition has the truth is.
func implies(other value.Value, is bool, cond value.Value) (answer, known bool) {
	if value.Same(other, cond) {
		return is, true
	}
	if e := other.Expr(token.NOT); e != nil {
		return implies(e.X, !is, cond)
	}
	e, wrong := other.Expr(token.IF), value.Bool(!is)
	if e == nil || !value.Same(e.Y, wrong) && !value.Same(e.Z, wrong) {
		return false, false
	}
	holds, arm := value.Same(e.Z, wrong), e.Z
	if holds {
		arm = e.Y
	}
	if answer, known = implies(e.X, holds, cond); known {
		return answer, true
	}
	return implies(arm, is, cond)
}

// unite returns the guard of two paths together, and a condition that holds on the first alone.
func unite(a, b *guard) (both *guard, first value.Value) {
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
		return x, value.Derive(value.SaltBlur, p, q)
	case value.Same(p, value.Not(q)):
		return x, p
	case b.depth < a.depth:
		first = value.Not(q)
	default:
		first = p
	}
	either := value.Or(p, q)
	if either.Arms() > value.MaxArms {
		either = value.Derive(value.SaltBlur, either)
	}
	return x.and(either, a.vague || b.vague, a.byIf || b.byIf), first
}

// mergeBranch runs both sides of the current block's branch, and returns the jump at which they meet.
func (t *Thread) mergeBranch(cond value.Value) (jump, bool) {
	return t.speculate(t.Frame.Site(), func(s *speculation) { s.fork(nil, cond) })
}

// speculate runs the paths that start adds. If it fails, it leaves all as it was
// and notes the site as loud, so as not to try again.
func (t *Thread) speculate(site uint64, start func(*speculation)) (jump, bool) {
	if t.Speculating == 0 && t.loud[site] {
		return jump{}, false
	}
	f := t.Frame
	block, index, loops := f.block, f.index, f.saveLoops()
	s := &speculation{t: t, base: t.Checkpoint()}
	if t.Speculating == 0 {
		t.glimpsed = t.glimpsed[:0]
	}
	t.Speculating++
	f.forked = true
	start(s)
	last := s.run()
	f.forked = false
	t.Speculating--
	if t.Halt != Interrupted {
		t.merged[site] = true
		return last, t.Halt == Running
	}
	t.RollBack(s.base)
	copy(f.regs, s.regs)
	f.block, f.index = block, index
	f.restoreLoops(loops)
	if t.Speculating == 0 {
		t.Halt, t.loud[site] = Running, true
		for _, covered := range t.glimpsed {
			*covered = false
		}
		t.Covered++ // later runs have a new guess to make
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
		for p.guard != nil && p.guard.vague && !t.Frame.summarizing() && !slices.ContainsFunc(s.pending, func(q *path) bool { return q.guard.under(p.guard.parent) }) {
			p.guard = p.guard.parent // all ways through a summarized loop have met
		}
		if len(s.pending) == 0 && !t.Frame.summarizing() {
			return p.jump
		}
		s.follow(p)
		if t.Halt == Dead {
			t.Halt = Running
		}
		if t.Halt != Running {
			return jump{}
		}
	}
	t.Die()
	return jump{}
}

// follow runs a path until it forks, ends, or must wait for another.
func (s *speculation) follow(p *path) {
	t, f := s.t, s.t.Frame
	defer func(was bool) { t.UnderIf, t.guards = was, t.guards[:len(t.guards)-1] }(t.UnderIf)
	t.guards = append(t.guards, p.guard)
	t.UnderIf = t.UnderIf || p.guard != nil && p.guard.byIf
	for j := p.jump; ; {
		if j.back {
			if s.regs == nil {
				s.regs = slices.Clone(f.regs)
				t.Steps += len(f.regs) / 16
			}
			f.leaveLoops(j.to)
			if s.sweep(j, p.guard) || !s.repeat(j) {
				return
			}
		}
		t.enter(j)
		succ, cond := t.runBlock()
		switch {
		case t.Halt != Running:
			return
		case succ == undecided:
			s.fork(p.guard, cond)
			return
		}
		j = t.jump(succ, true)
		if len(s.pending) == 0 && !f.summarizing() || len(s.pending) > 0 && s.order(j) >= s.pending[0].order ||
			int(j.to) == len(f.Func.Blocks)-1 {
			s.suspend(j, p.guard)
			return
		}
	}
}

func (s *speculation) fork(g *guard, cond value.Value) {
	t, f := s.t, s.t.Frame
	jumps := [2]jump{t.jump(0, true), t.jump(1, true)}
	vague, byIf := f.summarizing(), !f.Func.DecidesTrips(f.block)
	if l := f.loop(); l != nil && (!byIf || l.Counter == nil) && isShortOfLongest(cond, l.Counter != nil) {
		l.pads = true
	}
	for _, l := range f.loops {
		l.mayHaveEnded = l.mayHaveEnded || !l.Contains(jumps[0].to) || !l.Contains(jumps[1].to)
	}
	a, b := s.capture(jumps[0], g.and(cond, vague, byIf)), s.capture(jumps[1], g.and(value.Not(cond), vague, byIf))
	s.add(a)
	s.add(b)
}

// order places a back edge after its loop's last block, inner loops first.
func (s *speculation) order(j jump) int {
	const slots = code.MaxLoopDepth + 2
	if fn := s.t.Frame.Func; j.back {
		loop := &fn.Loops[fn.Blocks[j.to].Loop]
		return int(loop.End+1)*slots - int(loop.Depth)
	}
	return int(j.to) * slots
}

func (s *speculation) suspend(j jump, g *guard) { s.add(s.capture(j, g)) }

func (s *speculation) capture(j jump, g *guard) *path {
	t, f := s.t, s.t.Frame
	p := &path{jump: j, order: s.order(j), guard: g, writes: s.written()}
	for _, c := range f.Func.Carried {
		p.carried = append(p.carried, f.regs[c.Reg])
	}
	t.Steps += 4 + (len(p.writes)+len(p.carried))/4
	return p
}

// written returns the objects that the running path has written, with their values.
func (s *speculation) written() []memory.Write {
	writes := s.t.WritesSince(s.base)
	for i, w := range writes {
		writes[i].Val = w.Obj.Val
	}
	return writes
}

func (s *speculation) resume(p *path) {
	t, f := s.t, s.t.Frame
	t.RollBack(s.base)
	for _, w := range p.writes {
		t.Set(w.Obj, w.Val)
	}
	for i, c := range f.Func.Carried {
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
	t, fn := s.t, s.t.Frame.Func
	exact := a.guard != nil && b.guard != nil && !a.guard.vague && !b.guard.vague
	both, cond := unite(a.guard, b.guard)
	exact = exact && cond.Kind == value.KindUnknown
	a.guard = both
	// Slices are merged by what they hold, so both paths' writes must be in sight.
	t.RollBack(s.base)
	onB := make(map[*value.Object]value.Value, len(b.writes))
	for _, w := range b.writes {
		onB[w.Obj] = w.Val
	}
	pairs := make([][2]value.Value, 0, len(a.writes)+len(b.writes))
	for _, w := range a.writes {
		other, ok := onB[w.Obj]
		if !ok {
			other = w.Obj.Val
		}
		delete(onB, w.Obj)
		pairs = append(pairs, [2]value.Value{w.Val, other})
	}
	for _, w := range b.writes {
		if _, ok := onB[w.Obj]; ok {
			a.writes, pairs = append(a.writes, w), append(pairs, [2]value.Value{w.Obj.Val, w.Val})
		}
	}
	for _, w := range slices.Concat(b.writes, a.writes) {
		t.Set(w.Obj, w.Val)
	}
	for i, pair := range pairs {
		a.writes[i].Val = t.Join(pair[0], pair[1], cond, exact).Shared()
		t.Set(a.writes[i].Obj, a.writes[i].Val)
	}
	for i := range a.args {
		a.args[i] = t.Join(a.args[i], b.args[i], cond, exact)
	}
	for i, c := range fn.Carried {
		if fn.Dominates(c.Block, a.to) {
			a.carried[i] = t.Join(a.carried[i], b.carried[i], cond, exact)
		}
	}
}

// Effect reports whether the thread may do something that can't be taken back.
// If not, it ends the speculation under way.
func (t *Thread) Effect() bool {
	if t.Speculating > 0 && t.Halt == Running {
		t.Halt = Interrupted
	}
	return t.Halt == Running
}
