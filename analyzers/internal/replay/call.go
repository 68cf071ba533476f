package replay

import (
	"maps"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A target is what a name leads to: a call of the table, a model, code, or nothing known.
type target struct {
	name       string
	pkg, short string
	resolved   bool
	call       *calls.Call
	model      model
	fn         *function
}

// A closure is a function value.
type closure struct {
	*target
	id       uint64
	bindings []value
	typeArgs []*typ
	constant *code.Const
}

// An invocation is one call in the making.
type invocation struct {
	*target
	args     []value
	typeArgs []*typ
	results  string
	flags    code.Flag
}

// A model stands in for a function that has no code.
type model func(t *thread, c *invocation) value

// Limits on calls. A recursion that only computes is cut short like a loop.
const (
	maxCallDepth   = 1000
	maxRecursion   = 64
	recursionSteps = 5_000
	maxHops        = 3 // from a library into the packages below it
)

func (e *Explorer) target(name string) *target {
	t := e.targets[name]
	if t == nil {
		t = &target{name: name}
		t.pkg, t.short = code.SplitName(name)
		e.targets[name] = t
	}
	return t
}

func (e *Explorer) resolve(t *target) *target {
	if t.resolved {
		return t
	}
	t.resolved, t.call, t.model = true, calls.Lookup(t.name), findModel(t.pkg, t.short)
	if fn := e.program.Func(t.name); fn != nil && t.model == nil {
		t.call, t.fn = fn.Wraps, e.function(fn)
	}
	return t
}

// native returns a function value that a model implements.
func (t *thread) native(m model, bindings ...value) value {
	return value{kind: kFunc, p: &closure{target: &target{resolved: true, model: m}, id: t.frame.moment(), bindings: bindings}}
}

func (t *thread) callInstr(in *code.Instr) value {
	args := t.getAll(in.Args)
	switch {
	case in.Flags&code.Deferred != 0:
		t.deferCall(in, args)
	case in.Flags&code.Spawned != 0:
		t.spawnThread(args, func(t *thread) { t.invoke(in, args) })
	default:
		return t.invoke(in, args)
	}
	return value{}
}

// spawnThread starts a goroutine at the current instruction.
func (t *thread) spawnThread(args []value, body func(*thread)) {
	if !t.effect() {
		return
	}
	t.effects++
	if len(t.threads) >= maxThreads {
		t.giveUp("a rank started too many goroutines")
		return
	}
	f := *t.frame
	f.parent, f.key, f.loops, f.defers, f.failsJob, f.recovers = nil, f.moment(), nil, nil, false, false
	child := t.start(body)
	child.frame, child.args, child.spawn, child.knows = &f, args, t.here(), maps.Clone(t.knows)
}

func (t *thread) invoke(in *code.Instr, args []value) value {
	if in.Op == code.Builtin {
		return t.builtin(in, args)
	}
	c := invocation{args: args[1:], results: in.Results, flags: in.Flags}
	if in.Name == "" {
		return t.apply(args[0], &c, in.Args[0] >= 0)
	}
	if in.Types != nil {
		args[0] = t.box(args[0], t.typ(in.Types[0]))
	}
	return t.callMethod(args[0], in.Name, &c)
}

// callback calls a function value from a model, and returns its one result.
func (t *thread) callback(fn value, results string, args ...value) value {
	return t.apply(fn, &invocation{args: args, results: results}, true)
}

// apply calls a function value. If it is dynamic, ranks may differ in which function that is.
func (t *thread) apply(fn value, c *invocation, dynamic bool) value {
	fn = t.settle(fn)
	callee, ok := fn.p.(*closure)
	switch {
	case fn.isZero():
		t.die()
		return value{}
	case !ok:
		return t.callUnknown(fn, c)
	case dynamic:
		t.took(int(hashText(callee.name)>>1), fn)
	}
	c.target, c.typeArgs = callee.target, callee.typeArgs
	if !dynamic && t.isFarOff(c) {
		return t.callFarOff(c)
	}
	t.resolve(c.target)
	return t.call(c, callee.bindings)
}

func (t *thread) callMethod(receiver value, name string, c *invocation) value {
	receiver = t.settle(receiver)
	if ctx, ok := receiver.p.(*valueContext); ok {
		return ctx.call(t, name, c)
	}
	box, ok := receiver.p.(*iface)
	switch {
	case receiver.isZero():
		t.die()
		return value{}
	case !ok:
		return t.callUnknown(derive(hashText(name), receiver), c)
	}
	t.took(int(hashText(box.typ.ID())>>1), receiver)
	m := t.method(box.typ, box.val.because(receiver.why), name)
	switch {
	case m.target == nil:
		return t.callUnknown(t.digest(hashText(name), receiver), c)
	case m.viaInterface:
		return t.callMethod(m.receiver, name, c)
	}
	c.target, c.typeArgs, c.args = m.target, m.typeArgs, append([]value{m.receiver}, c.args...)
	return t.call(c, nil)
}

func (t *thread) call(c *invocation, bindings []value) value {
	switch {
	case c.call != nil:
		return t.runtimeCall(c)
	case c.model != nil:
		return c.model(t, c)
	case c.fn == nil:
		return t.callForeign(c)
	}
	parent, outer := t.frame, t.active[c.fn]
	f := &frame{
		fn: c.fn, parent: parent, caller: t.here(), typeArgs: c.typeArgs,
		key: parent.moment(), depth: parent.depth + 1, started: t.steps - t.othersSteps,
		failsJob: t.errorEndsJob(c), uniform: parent.underUniform(), recovers: parent.recovers,
	}
	f.side.why = parent.onlySomeRanks()
	if f.hops = parent.hops + 1; c.fn.Pkg == parent.fn.Pkg {
		f.hops = parent.hops
	} else if c.fn.Pkg == t.unit.Package {
		f.hops = 0
	}
	if outer != nil {
		f.recursion, f.started = outer.recursion+1, outer.started
	}
	if f.depth > maxCallDepth || f.recursion > maxRecursion {
		t.limitHit(f.caller, "calls nest too deeply")
		t.goBlind()
		return t.callOpaque(c, slices.Concat(c.args, bindings), hashText(c.name))
	}
	if f.recursion > 0 && !c.fn.loud && (t.speculating > 0 && f.recursion > 2 || t.steps-t.othersSteps-f.started > recursionSteps) {
		return t.callOpaque(c, slices.Concat(c.args, bindings), hashText(c.name))
	}
	f.regs = make([]value, c.fn.Regs)
	copy(f.regs[copy(f.regs[:c.fn.Params], c.args):], bindings)
	t.steps += 4 + len(f.regs)/16
	t.frame, t.active[c.fn] = f, f
	if t.execute(); t.halt == panicking {
		t.unwind()
	}
	f.leaveLoops(-1)
	t.frame, t.active[c.fn] = parent, outer
	return f.result()
}

func (f *frame) result() value {
	results := f.fn.Blocks[len(f.fn.Blocks)-1].Phis
	if len(results) == 1 {
		return f.regs[results[0]]
	}
	vs := make([]value, len(results))
	for i, reg := range results {
		vs[i] = f.regs[reg]
	}
	return tuple(vs...)
}

// errorEndsJob reports whether the job fails if the call does.
func (t *thread) errorEndsJob(c *invocation) bool {
	return c.flags&code.ErrorExits != 0 || c.flags&code.ErrorReturns != 0 && t.frame.failsJob
}

func (f *frame) underUniform() bool {
	in := f.instr()
	return f.uniform || in != nil && in.Flags&code.Uniform != 0
}

func (t *thread) declaredUniform() bool {
	// Outside mpitest.Run a test is one process, and its ranks share all that it computes.
	inTest := t.entry.Whole && !t.entry.Main && (t.env == nil || t.env.finalized != nil)
	return inTest || t.frame.underUniform()
}

// shape returns a call's results, each made from its letter and index.
func (c *invocation) shape(result func(letter byte, i int) value) value {
	if len(c.results) == 1 {
		return result(c.results[0], 0)
	}
	vs := make([]value, len(c.results))
	for i := range vs {
		vs[i] = result(c.results[i], i)
	}
	return tuple(vs...)
}

// first returns a call's results: v, then zeros, among them a nil error.
func (c *invocation) first(v value) value {
	if len(c.results) == 1 {
		return v
	}
	return tuple(v)
}
