package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Most of a numerical program's time goes into loops that only turn floats into floats, and all that
// matters of those is which memory comes to depend on which. A sweep finds that out in one pass over
// a loop's blocks and its callees', whatever its nesting: counters are unknown, both ways of each
// branch are taken, and a store adds to what a location may hold.

// A sweep stands for all remaining trips of a loop.
type sweep struct {
	t      *Thread
	serial int  // of the last object made before it
	strict bool // it fails rather than lose anything but floats
	lossy  bool // it has changed something else
	conds  []condition
	vars   []variable
}

// A variable is a location, neither of floats nor in a list, that each trip sets.
type variable struct {
	at      *value.Ref
	old, by value.Value
}

// A condition is what decides whether the blocks up to a join run, and how often.
type condition struct {
	by     value.Value // with all conditions around it
	join   int32
	serial int  // of the last object made before it
	byIf   bool // one of them is about more than how often a loop runs
}

// maxUnrolled is the most trips of an inner loop that a sweep takes one by one, if the source
// fixes their number. Such loops go over dimensions or directions, and index lists of lists.
const maxUnrolled = 9

// worthSweeping is how many steps a loop that only computes floats may take trip by trip.
const worthSweeping = 250

// sweepPays reports whether a loop, after its first trip, is worth a strict sweep.
func (t *Thread) sweepPays(l *loopState, j jump) bool {
	if l.Counter == nil || l.Trips > 0 || l.Yields || t.built != l.built {
		return false
	}
	left, counted := t.remaining(l, j)
	return counted && left > 1 && t.cost(l, left) > worthSweeping || !counted && l.mayHaveEnded
}

// kernel names a loop by the call of its function, which says what a helper that takes a function is to do.
func (f *Frame) kernel(l *loopState) uint64 { return ident.Mix(f.call, l.site) }

// noteKernel hears of a loop that has ended trip by trip. If its few trips were costly, the next time is worth a sweep.
func (t *Thread) noteKernel(l *loopState) {
	if l.Counter != nil && !l.Yields && l.passes == 0 && t.built == l.built && t.Effects == l.effects && t.cost(l, 0) > 4*worthSweeping {
		t.kernels[t.Frame.kernel(l)] = true
	}
}

// sweepAgain sweeps a loop that the thread has just entered, if its process has swept it from the same call before.
// That saves the first trip at each level of a kernel's nest. It returns the jump by which the loop is left.
func (t *Thread) sweepAgain() (next jump, swept bool) {
	f := t.Frame
	l := f.loop()
	if l == nil || l.Header != f.block || l.Trips > 0 || l.passes > 0 || !t.kernels[f.kernel(l)] {
		return next, false
	}
	j := jump{to: l.Header, args: t.getAll(f.Func.Blocks[l.Header].Phis)}
	// A bound that each trip computes anew has no value yet.
	if left, counted := t.remaining(l, j); (!counted || left < 1) && !f.Func.SetsIn(l.Loop, l.Counter.Bound) {
		return next, false
	}
	if out, _ := t.trySweep(l, j, true, false); len(out) == 1 {
		return out[0], true
	}
	return next, t.Halt != Running
}

// sweep handles a back edge in a speculation by a sweep, and reports whether it could.
func (s *speculation) sweep(j jump, g *belief.Guard) bool {
	t, l := s.t, s.t.Frame.loop()
	var out []jump
	var by value.Value
	if t.sweepPays(l, j) {
		out, by = t.trySweep(l, j, true, true)
	}
	// A loop of unknown length that has no floats may be a parser's, which has its own rules.
	if _, counted := t.remaining(l, j); out == nil && l.Counter != nil && l.passes == 0 && (counted || t.flops != l.flops) && t.tooLong(l, j) {
		t.tryLastTrip(l, j)
		out, by = t.trySweep(l, j, false, true)
	}
	switch {
	case t.Halt != Running:
	case len(out) == 1:
		s.suspend(out[0], g)
	case len(out) == 2:
		a, b := s.capture(out[0], g.And(by, true, true)), s.capture(out[1], g.And(value.Not(by), true, true))
		s.add(a)
		s.add(b)
	}
	return out != nil || t.Halt != Running
}

// trySweep runs the rest of a quiet loop from its back edge. It returns the jump by which the
// loop is left or, if its caller forks, maybe two with what decides between them. It may fail.
func (t *Thread) trySweep(l *loopState, j jump, strict, forks bool) (out []jump, by value.Value) {
	f := t.Frame
	key := ident.Mix(ident.Mix(f.stack, l.site), uint64(value.Bool(strict).N+2*value.Bool(t.Owes()).N+4*value.Bool(forks).N))
	if t.unswept[key] {
		return nil, by
	}
	header := &f.Func.Blocks[l.Header]
	saved, phis, start := *f, t.getAll(header.Phis), t.Checkpoint()
	s := &sweep{t: t, serial: t.Serial, strict: strict}
	t.sweep, t.Sweep, t.Speculating = s, s, t.Speculating+1
	for i, phi := range header.Phis {
		f.regs[phi] = j.args[i]
	}
	p := pass{t, f, make([]bool, len(f.Func.Blocks))}
	exits := p.trips(l.Loop)
	if s.lossy && t.Halt == Running { // what it has changed may open other ways
		exits = p.trips(l.Loop)
	}
	out, by = p.leave(l.Loop, exits), s.by()
	t.sweep, t.Sweep, t.Speculating = nil, nil, t.Speculating-1
	if t.Halt == Running && (len(out) == 1 || len(out) == 2 && forks) || t.Halt == Stopped {
		t.kernels[f.kernel(l)] = strict
		return out, by.With(value.Summary)
	}
	t.RollBack(start)
	*f, t.Halt, t.unswept[key] = saved, Running, true
	for i, phi := range header.Phis {
		f.regs[phi] = phis[i]
	}
	return nil, by
}

// leave returns a jump for each block that the exits of a loop lead to.
func (p pass) leave(l *code.Loop, exits []*code.Edge) (out []jump) {
	for _, e := range exits {
		args := p.getAll(e.Args)
		k := slices.IndexFunc(out, func(j jump) bool { return j.to == e.To })
		if k < 0 {
			out = append(out, jump{to: e.To, back: e.To < l.Header, args: args})
			continue
		}
		for i, v := range args {
			out[k].args[i] = p.Blur(out[k].args[i], v, p.sweep.by())
		}
	}
	return out
}

// Fail implements [memory.Sweep].
func (s *sweep) Fail() { s.t.Effect() }

// failSweep gives up the sweep under way, if there is one.
func (t *Thread) failSweep() {
	if t.sweep != nil {
		t.sweep.Fail()
	}
}

// by returns what decides whether the current block runs.
func (s *sweep) by() value.Value { return s.conds[len(s.conds)-1].by }

func (t *Thread) dependOn(cond value.Value, join int32, byIf bool) {
	s := t.sweep
	if n := len(s.conds); n > 0 {
		cond, byIf = value.Derive(value.SaltBlur, s.by(), cond), byIf || s.conds[n-1].byIf
	}
	s.conds = append(s.conds, condition{cond, join, t.Serial, byIf})
}

// Weaken implements [memory.Sweep].
func (s *sweep) Weaken(r *value.Ref, v value.Value) value.Value {
	t := s.t
	if r.Obj.Serial > s.conds[len(s.conds)-1].serial {
		return v
	}
	old := t.Peek(r)
	differs := func(v value.Value) bool { return v.Why != nil }
	if r.IsElem && s.by().Why == nil && !value.AnyPart(v, differs) && value.AnyPart(old, differs) && !(v.IsZero() && s.conds[len(s.conds)-1].byIf) {
		// The loop may make the list the same on all processes, and a sweep can't tell.
		if s.strict {
			t.failSweep()
		}
		return t.Blur(old, v, s.by().With(value.Murky))
	}
	return t.Blur(old, v, s.by())
}

// sweepStore is a store, in a sweep, of something other than floats.
func (t *Thread) sweepStore(p, v value.Value) {
	s, r := t.sweep, t.Pointer(p)
	switch {
	case r.Obj.Serial > s.serial && (r.InList() || r.Obj.Serial > s.conds[len(s.conds)-1].serial):
		t.Store(p, v)
	case r.InList():
		t.lose()
		t.Store(p, v)
	case s.conds[len(s.conds)-1].byIf:
		t.failSweep() // to run both ways would lose that they may agree
	default:
		if !slices.ContainsFunc(s.vars, func(x variable) bool { return x.at.Hash() == r.Hash() }) {
			s.vars = append(s.vars, variable{r, t.Peek(r).Shared(), s.by()})
		}
		t.Sweep = nil
		t.Store(p, v)
		t.Sweep = s
	}
}

// settleVariables makes those that a pass has left changed stand for their values on all trips.
func (t *Thread) settleVariables(from int) {
	s := t.sweep
	for _, x := range s.vars[from:] {
		if now := t.Peek(x.at); !value.Same(x.old, now) {
			if x.at.Obj.Serial <= s.serial {
				t.lose()
			}
			t.Poke(x.at, t.Blur(x.old, now, x.by))
		}
	}
	s.vars = s.vars[:from]
}

// lose notes that the sweep makes something unknown that is not a float.
func (t *Thread) lose() {
	if t.sweep.lossy = true; t.sweep.strict {
		t.failSweep()
	}
}

// A pass is a sweep's way through one frame.
type pass struct {
	*Thread
	*Frame
	reached []bool
}

// sweepCall is execute for a function that a sweep calls.
func (t *Thread) sweepCall() {
	f, outer := t.Frame, len(t.sweep.conds)
	p := pass{t, f, make([]bool, len(f.Func.Blocks))}
	if p.blocks(&f.Func.Loops[0]); !p.reached[len(p.reached)-1] {
		t.Die()
	}
	t.sweep.conds = t.sweep.conds[:outer]
}

// inner is trips for a loop within the one being swept.
func (p pass) inner(l *code.Loop) (exits []*code.Edge) {
	c, phis := l.Counter, p.Func.Blocks[l.Header].Phis
	if c == nil || l.Yields {
		return p.trips(l)
	}
	if c.Most == 0 || c.Most > maxUnrolled || p.regs[phis[c.Phi]].Kind != value.KindInt {
		return p.trips(l)
	}
	for again, trip := true, 0; again && p.Halt == Running; trip++ {
		clear(p.reached[l.Header : l.End+1])
		edges := p.blocks(l)
		again, p.reached[l.Header] = false, false
		for _, e := range edges {
			if e.To != l.Header {
				exits = append(exits, e)
			} else if again = true; trip > maxUnrolled {
				p.failSweep()
			} else {
				p.arrive(e)
			}
		}
		p.loop().Trips++
	}
	return exits
}

// trips sweeps a loop whose header's phis have their first values, and returns the edges that leave it.
func (p pass) trips(l *code.Loop) (exits []*code.Edge) {
	phis := p.Func.Blocks[l.Header].Phis
	count := value.Unknown(value.SaltLen)
	if c := l.Counter; c != nil {
		count = value.Derive(value.SaltLen, p.regs[phis[c.Phi]])
	}
	p.dependOn(count, l.End+1, false)
	for i, phi := range phis {
		first := p.regs[phi]
		if value.AnyPart(first, value.Value.Refers) {
			p.failSweep()
		}
		p.regs[phi] = value.MapParts(first, func(v value.Value) value.Value {
			return value.Derive(value.SaltBlur+uint64(i), v, count).With(value.Summary)
		})
	}
	clear(p.reached[l.Header : l.End+1])
	vars := len(p.sweep.vars)
	exits = p.blocks(l)
	p.settleVariables(vars)
	inside := func(e *code.Edge) bool { return e.To == l.Header }
	for _, e := range exits {
		if inside(e) {
			p.arrive(e)
		}
	}
	return slices.DeleteFunc(exits, inside)
}

// blocks runs those blocks of a loop that are reached, and returns its back edges and its exits.
func (p pass) blocks(l *code.Loop) (out []*code.Edge) {
	s, outer := p.sweep, len(p.sweep.conds)
	take := func(e *code.Edge) {
		if e.To > l.Header && e.To <= l.End {
			p.arrive(e)
		} else {
			out = append(out, e)
		}
	}
	p.reached[l.Header] = true
	for b := l.Header; b <= l.End && int(b) < len(p.reached)-1 && p.Halt == Running; b++ {
		if !p.reached[b] {
			continue
		}
		for len(s.conds) > outer && s.conds[len(s.conds)-1].join <= b {
			s.conds = s.conds[:len(s.conds)-1]
		}
		block := &p.Func.Blocks[b]
		p.block, p.index = b, 0
		p.side.Leave(b)
		if inner := &p.Func.Loops[block.Loop]; inner != l {
			p.startLoop(inner)
			for _, e := range p.inner(inner) {
				take(e)
			}
			b = inner.End
			p.leaveLoops(l.Header)
			continue
		}
		switch succ, cond := p.runBlock(); {
		case p.Halt == Dead:
			p.Halt = Running
		case p.Halt != Running:
		case succ == undecided:
			p.dependOn(cond, block.Join, !p.Func.DecidesTrips(b))
			take(&block.Succs[0])
			take(&block.Succs[1])
		default:
			take(&block.Succs[succ])
		}
	}
	return out
}

// arrive adds what an edge passes to the phis at its end.
func (p pass) arrive(e *code.Edge) {
	p.scratch = p.scratch[:0]
	for _, op := range e.Args { // one phi may be the argument of another
		p.scratch = append(p.scratch, p.get(op))
	}
	for i, phi := range p.Func.Blocks[e.To].Phis {
		v := p.scratch[i]
		if v = p.stamp(v, v.Kind == value.KindFloat); p.reached[e.To] {
			v = p.Blur(p.regs[phi], v, p.sweep.by())
		}
		p.regs[phi] = v
	}
	p.reached[e.To] = true
}

// noteBuiltin hears of a builtin in a sweep, which can follow neither a list that grows nor a map.
func (t *Thread) noteBuiltin(in *code.Instr, args []value.Value) {
	switch writes := in.Name == "copy" || in.Name == "clear"; {
	case in.Name == "append", in.Name == "delete", writes && args[0].Kind != value.KindSlice:
		t.failSweep()
	case writes && in.Flags&code.OnFloats == 0 && t.Slice(args[0]).Array.Obj.Serial <= t.sweep.serial:
		t.lose()
	}
}
