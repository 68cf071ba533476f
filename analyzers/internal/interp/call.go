package interp

import (
	"maps"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Target is what a name leads to: a call of the host, a model, code, or nothing known.
type Target struct {
	Name       string
	Pkg, Short string
	resolved   bool
	Hosted     any
	Model      Model
	Func       *Function
}

// A Closure is a function value.
type Closure struct {
	*Target
	Bindings []value.Value
	typeArgs []*code.Type
	constant *code.Const
}

func (c *Closure) Held() []value.Value { return c.Bindings }
func (c *Closure) FuncName() string    { return c.Name }

// An Invocation is one call in the making.
type Invocation struct {
	*Target
	Args     []value.Value
	TypeArgs []*code.Type
	Results  string
	Flags    code.Flag
}

// A Model stands in for a function that has no code.
type Model func(t *Thread, c *Invocation) value.Value

// Limits on calls. A recursion that only computes is cut short like a loop.
const (
	maxCallDepth   = 1000
	maxRecursion   = 64
	recursionSteps = 5_000
	maxHops        = 3 // from a library into the packages below it
)

// Native returns a function value that a model implements.
func (t *Thread) Native(m Model, bindings ...value.Value) value.Value {
	return value.Value{Kind: value.KindFunc, N: int64(t.Frame.Moment()), P: &Closure{Target: &Target{resolved: true, Model: m}, Bindings: bindings}}
}

func (t *Thread) callInstr(in *code.Instr) value.Value {
	if in.Flags&(code.Deferred|code.Spawned) == 0 && t.keepsNoArguments(in) {
		t.passing = t.passing[:0]
		for _, op := range in.Args {
			t.passing = append(t.passing, t.get(op))
		}
		if in.Op == code.Builtin {
			return t.builtin(in, t.passing)
		}
		t.calling = Invocation{Args: t.passing[1:], Results: in.Results, Flags: in.Flags}
		return t.Apply(t.passing[0], &t.calling, false)
	}
	args := t.getAll(in.Args)
	switch {
	case in.Flags&code.Deferred != 0:
		t.deferCall(in, args)
	case in.Flags&code.Spawned != 0:
		t.SpawnThread(args, func(t *Thread) { t.invoke(in, args) })
	default:
		return t.invoke(in, args)
	}
	return value.Value{}
}

// keepsNoArguments reports whether a call is done with its list of arguments before it runs any code.
func (t *Thread) keepsNoArguments(in *code.Instr) bool {
	if in.Op == code.Builtin || in.Name != "" || in.Args[0] >= 0 {
		return in.Op == code.Builtin
	}
	fn, ok := t.Frame.Func.consts[^in.Args[0]].P.(*Closure)
	return ok && fn.Func != nil && fn.Hosted == nil && fn.Func.running == 0 && t.Frame.hops < maxHops && t.Frame.depth < maxCallDepth
}

// SpawnThread starts a goroutine at the current instruction.
func (t *Thread) SpawnThread(args []value.Value, body func(*Thread)) {
	if !t.Effect() {
		return
	}
	t.Effects++
	if t.alive >= maxThreads/2 { // most are short, and need only be given their turn
		t.Await(&Wait{Ready: func() bool { return t.alive < maxThreads/4 }, Patient: true})
	}
	if t.Halt != Running {
		return
	}
	if t.alive >= maxThreads {
		t.giveUp("a rank started too many goroutines")
		return
	}
	spawn := t.Here()
	f := *t.Frame
	f.Parent, f.Key, f.regs, f.loops, f.defers, f.failsJob, f.recovers = nil, f.Moment(), nil, nil, nil, false, false
	child := t.start(body)
	child.Frame, child.args, child.Spawn, child.Knows = &f, args, spawn, maps.Clone(t.Knows)
}

func (t *Thread) invoke(in *code.Instr, args []value.Value) value.Value {
	if in.Op == code.Builtin {
		return t.builtin(in, args)
	}
	c := Invocation{Args: args[1:], Results: in.Results, Flags: in.Flags}
	if in.Name == "" {
		return t.Apply(args[0], &c, in.Args[0] >= 0)
	}
	if in.Types != nil {
		args[0] = t.box(args[0], t.typ(in.Types[0]))
	}
	return t.CallMethod(args[0], in.Name, &c)
}

// Callback calls a function value from a model, and returns its one result.
func (t *Thread) Callback(fn value.Value, results string, args ...value.Value) value.Value {
	return t.Apply(fn, &Invocation{Args: args, Results: results}, true)
}

// Apply calls a function value. If it is dynamic, ranks may differ in which function that is.
func (t *Thread) Apply(fn value.Value, c *Invocation, dynamic bool) value.Value {
	fn = t.Settle(fn)
	callee, ok := fn.P.(*Closure)
	switch {
	case fn.IsZero():
		t.Die()
		return value.Value{}
	case !ok:
		return t.callUnknown(fn, c)
	case dynamic:
		t.Took(int(ident.Text(callee.Name)>>1), fn)
	}
	c.Target, c.TypeArgs = callee.Target, callee.typeArgs
	if !dynamic && t.isFarOff(c) {
		return t.callFarOff(c)
	}
	if t.Resolve(c.Target); t.skips(c) {
		t.Communicate()
		return value.Value{}
	}
	return t.call(c, callee.Bindings)
}

func (t *Thread) CallMethod(receiver value.Value, name string, c *Invocation) value.Value {
	receiver = t.Settle(receiver)
	if p, ok := receiver.P.(Proxy); ok {
		return p.CallMethod(t, name, c)
	}
	box, ok := receiver.P.(*value.Iface)
	switch {
	case receiver.IsZero():
		t.Die()
		return value.Value{}
	case !ok:
		return t.callUnknown(value.Derive(ident.Text(name), receiver), c)
	}
	t.Took(int(ident.Text(box.Type.ID())>>1), receiver)
	m := t.Method(box.Type, box.Val.Because(receiver.Why), name)
	switch {
	case m.Target == nil:
		return t.callUnknown(t.Digest(ident.Text(name), receiver), c)
	case m.viaInterface:
		return t.CallMethod(m.receiver, name, c)
	}
	c.Target, c.TypeArgs, c.Args = m.Target, m.typeArgs, append([]value.Value{m.receiver}, c.Args...)
	return t.call(c, nil)
}

func (t *Thread) call(c *Invocation, bindings []value.Value) value.Value {
	switch {
	case c.Hosted != nil:
		return t.Host.Call(t, c)
	case c.Model != nil:
		return c.Model(t, c)
	case c.Func == nil:
		return t.library.Foreign(t, c)
	case c.Func.OnFloats && t.Whole:
		return t.callFormula(c, bindings)
	}
	return t.callCode(c, bindings)
}

// callFormula calls a function that returns floats, unless an earlier call can stand for this one.
func (t *Thread) callFormula(c *Invocation, bindings []value.Value) value.Value {
	sort, sum := t.formulas.Sort(c.Func.Func, c.Args)
	if sort == 0 {
		return t.callCode(c, bindings)
	}
	t.Steps, t.flops = t.Steps+6, t.flops+1
	v, known := t.formulas.Result(sort, sum)
	if !known {
		if v = t.callCode(c, bindings); t.Halt == Running {
			t.formulas.Learn(sort, sum, v)
		}
		if alike, ok := t.formulas.Result(sort, sum); ok { // all processes must get the same
			return alike
		}
	}
	return v
}

func (t *Thread) callCode(c *Invocation, bindings []value.Value) value.Value {
	fn, parent := c.Func, t.Frame
	f := t.newFrame(c)
	if f.depth > maxCallDepth || f.recursion > maxRecursion {
		t.LimitHit(t.Here(), "calls nest too deeply")
		t.GoBlind()
		return t.CallOpaque(c, slices.Concat(c.Args, bindings), ident.Text(c.Name))
	}
	// One call within another is no recursion yet: it may be an iterator in the body of its own loop.
	if f.recursion > 1 && !fn.loud && (t.Speculating > 0 && f.recursion > 2 || t.Steps-t.othersSteps-f.started > recursionSteps) {
		return t.callOpaque(c, slices.Concat(c.Args, bindings), ident.Text(c.Name), fn.returned)
	}
	copy(f.regs[copy(f.regs[:fn.Params], c.Args):], bindings)
	t.Steps += 4 + len(f.regs)/16
	t.Frame = f
	fn.running++
	if t.sweep != nil {
		t.sweepCall()
	} else if t.execute(); t.Halt == Panicking {
		t.unwind()
	}
	fn.running--
	fn.returned = fn.returned || t.Halt == Running
	f.leaveLoops(-1)
	t.Frame, fn.spare = parent, append(fn.spare, f)
	result := f.result()
	if t.Tracing && f.spoke && t.Speculating == 0 && t.Halt == Running {
		t.Host.Returning(t, f.Place().Beside(f.from, fn.Blocks[f.from].Pos), result)
	}
	return result
}

// newFrame returns the frame for a call from the current instruction.
func (t *Thread) newFrame(c *Invocation) *Frame {
	fn, parent := c.Func, t.Frame
	site := parent.Site()
	var f *Frame
	if n := len(fn.spare); n > 0 {
		f, fn.spare = fn.spare[n-1], fn.spare[:n-1]
		clear(f.regs)
	} else {
		f = &Frame{regs: make([]value.Value, fn.Regs)}
	}
	*f = Frame{
		Func: fn, Parent: parent, regs: f.regs, typeArgs: c.TypeArgs, inLoop: parent.Repeats(),
		Key: parent.Moment(), call: site, stack: ident.Mix(parent.stack, site), depth: parent.depth + 1, started: t.Steps - t.othersSteps,
		failsJob: t.ErrorEndsJob(c), uniform: parent.underUniform(), recovers: parent.recovers,
		side: parent.side.Below(), guessed: parent.guessed.Below(),
	}
	if f.hops = parent.hops + 1; fn.Pkg == parent.Func.Pkg {
		f.hops = parent.hops
	} else if fn.Pkg == t.home {
		f.hops = 0
	}
	for outer := parent; outer != nil && fn.running > 0; outer = outer.Parent {
		if outer.Func == fn && outer.regs != nil {
			f.recursion, f.started = outer.recursion+1, outer.started
			break
		}
	}
	return f
}

func (f *Frame) result() value.Value {
	results := f.Func.Results()
	if len(results) == 1 {
		return f.regs[results[0]]
	}
	vs := make([]value.Value, len(results))
	for i, reg := range results {
		vs[i] = f.regs[reg]
	}
	return value.Tuple(vs...)
}

// ErrorEndsJob reports whether the job fails if the call does.
func (t *Thread) ErrorEndsJob(c *Invocation) bool {
	return c.Flags&code.ErrorExits != 0 || c.Flags&code.ErrorReturns != 0 && t.Frame.failsJob
}

func (f *Frame) underUniform() bool {
	in := f.Instr()
	return f.uniform || in != nil && in.Flags&code.Uniform != 0
}

// DeclaredUniform reports whether all processes are known to compute the same here.
func (t *Thread) DeclaredUniform() bool { return t.Alike || t.Frame.underUniform() }

// Shape returns a call's results, each made from its letter and index.
func (c *Invocation) Shape(result func(letter byte, i int) value.Value) value.Value {
	if len(c.Results) == 1 {
		return result(c.Results[0], 0)
	}
	vs := make([]value.Value, len(c.Results))
	for i := range vs {
		vs[i] = result(c.Results[i], i)
	}
	return value.Tuple(vs...)
}

// First returns a call's results: v, then zeros, among them a nil error.
func (c *Invocation) First(v value.Value) value.Value {
	if len(c.Results) == 1 {
		return v
	}
	return value.Tuple(v)
}
