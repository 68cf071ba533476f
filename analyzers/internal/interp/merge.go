package interp

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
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
	guard   *belief.Guard
	writes  []memory.Write // with the values on this path
	carried []value.Value  // beside Func.Carried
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
		for p.guard != nil && p.guard.Vague && !t.Frame.summarizing() && !slices.ContainsFunc(s.pending, func(q *path) bool { return q.guard.Under(p.guard.Parent) }) {
			p.guard = p.guard.Parent // all ways through a summarized loop have met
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
	t.UnderIf = t.UnderIf || p.guard != nil && p.guard.ByIf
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

func (s *speculation) fork(g *belief.Guard, cond value.Value) {
	t, f := s.t, s.t.Frame
	jumps := [2]jump{t.jump(0, true), t.jump(1, true)}
	vague, byIf := f.summarizing(), !f.Func.DecidesTrips(f.block)
	if l := f.loop(); l != nil && (!byIf || l.Counter == nil) && belief.IsShortOfLongest(cond, l.Counter != nil) {
		l.pads = true
	}
	for _, l := range f.loops {
		l.mayHaveEnded = l.mayHaveEnded || !l.Contains(jumps[0].to) || !l.Contains(jumps[1].to)
	}
	a, b := s.capture(jumps[0], g.And(cond, vague, byIf)), s.capture(jumps[1], g.And(value.Not(cond), vague, byIf))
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

func (s *speculation) suspend(j jump, g *belief.Guard) { s.add(s.capture(j, g)) }

func (s *speculation) capture(j jump, g *belief.Guard) *path {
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
	exact := a.guard != nil && b.guard != nil && !a.guard.Vague && !b.guard.Vague
	both, cond := belief.Unite(a.guard, b.guard)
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
