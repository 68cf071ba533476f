package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Frame is one call of a function.
type Frame struct {
	Func     *Function
	Parent   *Frame
	caller   *code.Place // once it has been asked for
	regs     []value.Value
	typeArgs []*code.Type
	defers   []deferred
	loops    []*loopState // those around the current block, outermost first
	block    int32
	from     int32 // the block before it
	index    int   // of the instruction in the block, or their count at its end
	// Key names the call by the calls and loop trips that led to it, so that
	// ranks that got here the same way have the same key.
	Key       uint64
	stack     uint64 // names the calls alone
	call      uint64 // names the last of those
	depth     int
	hops      int           // from package to package, since the entry
	recursion int           // how many of the calls around this one are of the same function
	started   int           // the step at which the outermost of those began
	inLoop    bool          // a caller is
	failsJob  bool          // an error that it returns ends the job
	uniform   bool          // it runs under //mpivet:uniform
	recovers  bool          // it or a caller has deferred a call that recovers
	spoke     bool          // it has communicated
	forked    bool          // paths through it are being merged
	side      hunch.Stretch // that only some processes run
	guessed   hunch.Stretch // that a doubtful guess has led to
	hunch     *hunch.Hunch  // the last inexact guess made in it
}

type deferred struct {
	in    *code.Instr
	block int32
	index int
	args  []value.Value
}

func (f *Frame) loop() *loopState {
	if len(f.loops) == 0 {
		return nil
	}
	return f.loops[len(f.loops)-1]
}

func (f *Frame) traversal() *value.Traversal {
	if l := f.loop(); l != nil {
		return &l.Traversal
	}
	return nil
}

// Site names the current instruction.
func (f *Frame) Site() uint64 { return f.Func.SiteOf(f.block, f.index) }

// Moment names the current execution of the current instruction.
func (f *Frame) Moment() uint64 {
	if l := f.loop(); l != nil {
		return ident.Mix(ident.Mix(l.key, uint64(l.Trips)), f.Site())
	}
	return ident.Mix(f.Key, f.Site())
}

// Instr returns the current instruction, or nil at the end of a block.
func (f *Frame) Instr() *code.Instr {
	if instrs := f.Func.Blocks[f.block].Instrs; f.index < len(instrs) {
		return &instrs[f.index]
	}
	return nil
}

// Here returns the place of the current frame.
func (t *Thread) Here() *code.Place { return t.Frame.Place() }

// Place returns the current instruction, with the calls that have led to it.
func (f *Frame) Place() *code.Place {
	if f.caller == nil && f.Parent != nil {
		f.caller = f.Parent.Place()
	}
	p := &code.Place{Caller: f.caller, Func: f.Func.Func, Pos: f.Func.Blocks[f.block].Pos, Block: f.block, Site: f.Site(), Frame: f.Key, InLoop: f.Repeats()}
	if in := f.Instr(); in != nil {
		p.Pos, p.IsDefer = in.Pos, in.Flags&code.Deferred != 0
	}
	return p
}

// Repeats reports whether the frame or a caller is in a loop.
func (f *Frame) Repeats() bool { return len(f.loops) > 0 || f.inLoop }

// inLongLoop is Repeats without the loops over a grid's axes.
func (f *Frame) inLongLoop() bool {
	const axes = 3
	return f != nil && (f.Parent.inLongLoop() || slices.ContainsFunc(f.loops, func(l *loopState) bool {
		return l.Counter == nil || l.Counter.Most == 0 || l.Counter.Most > axes
	}))
}

// get returns the value of an operand of the current frame.
func (t *Thread) get(op code.Operand) value.Value {
	if op >= 0 {
		return t.Frame.regs[op]
	}
	return t.operand(op)
}

// operand returns the value of an operand that is no register.
func (t *Thread) operand(op code.Operand) value.Value {
	f := t.Frame
	if op == code.None {
		return value.Value{}
	}
	v := f.Func.consts[^op]
	if v.Kind != value.KindLate {
		return v
	}
	c, isFunc := v.P.(*Closure)
	if !isFunc {
		return t.global(v.P.(*code.Const)).Self.Value()
	}
	if c.constant.TypeArgs != nil || f.typeArgs != nil {
		instance := *c
		instance.typeArgs = f.typeArgs
		if !c.constant.Nested {
			instance.typeArgs = t.types(c.constant.TypeArgs)
		}
		c = &instance
	}
	return value.Value{Kind: value.KindFunc, N: v.N, P: c}
}

func (t *Thread) getAll(ops []code.Operand) []value.Value {
	vs := make([]value.Value, len(ops))
	for i, op := range ops {
		vs[i] = t.get(op)
	}
	return vs
}

// typ returns a type of the current function, as instantiated.
func (t *Thread) typ(index int32) *code.Type {
	return t.Frame.Func.Pkg.Type(index).Subst(t.Frame.typeArgs)
}

func (t *Thread) types(indices []int32) []*code.Type {
	var list []*code.Type
	for _, i := range indices {
		list = append(list, t.typ(i))
	}
	return list
}
