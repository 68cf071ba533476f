package replay

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

type typ = code.Type

// A function is code with what all runs of it share.
type function struct {
	*code.Func
	id      uint64
	consts  []value
	covered []bool // by block
	loud    bool   // it has been seen to communicate
}

// A frame is one call of a function.
type frame struct {
	fn       *function
	parent   *frame
	caller   *place
	regs     []value
	typeArgs []*typ
	defers   []deferred
	loops    []*loopState // those around the current block, outermost first
	block    int32
	index    int // of the instruction in the block, or their count at its end
	// key names the call by the calls and loop trips that led to it, so that
	// ranks that got here the same way have the same key.
	key       uint64
	depth     int
	hops      int        // from package to package, since the entry
	recursion int        // how many of the calls around this one are of the same function
	started   int        // the step at which the outermost of those began
	failsJob  bool       // an error that it returns ends the job
	uniform   bool       // it runs under //mpivet:uniform
	recovers  bool       // it or a caller has deferred a call that recovers
	spoke     bool       // it has communicated
	forked    bool       // paths through it are being merged
	side      branchSide // of the last branch on the rank that is still in force
	hunch     *hunch     // the last inexact guess made in it
}

type deferred struct {
	in    *code.Instr
	block int32
	index int
	args  []value
}

func (f *frame) loop() *loopState {
	if len(f.loops) == 0 {
		return nil
	}
	return f.loops[len(f.loops)-1]
}

// site names the current instruction.
func (f *frame) site() uint64 { return mix(f.fn.id, uint64(f.block)<<32|uint64(f.index)) }

// moment names the current execution of the current instruction.
func (f *frame) moment() uint64 {
	if l := f.loop(); l != nil {
		return mix(mix(l.key, uint64(l.trips)), f.site())
	}
	return mix(f.key, f.site())
}

// instr returns the current instruction, or nil at the end of a block.
func (f *frame) instr() *code.Instr {
	if instrs := f.fn.Blocks[f.block].Instrs; f.index < len(instrs) {
		return &instrs[f.index]
	}
	return nil
}

// A place is an instruction together with the calls that led to it.
type place struct {
	caller  *place
	fn      *function
	pos     code.Pos
	block   int32
	site    uint64
	frame   uint64 // the key of its frame
	isDefer bool
	inLoop  bool // it or a caller is in a loop
}

func (t *thread) here() *place {
	f := t.frame
	p := &place{caller: f.caller, fn: f.fn, pos: f.fn.Blocks[f.block].Pos, block: f.block, site: f.site(), frame: f.key}
	if in := f.instr(); in != nil {
		p.pos, p.isDefer = in.Pos, in.Flags&code.Deferred != 0
	}
	p.inLoop = len(f.loops) > 0 || f.caller != nil && f.caller.inLoop
	return p
}

// visible returns the nearest place, from p outwards, that has source.
func (p *place) visible() *place {
	for p.pos.Line == 0 && p.caller != nil {
		p = p.caller
	}
	return p
}

// deferred reports whether p runs under a defer statement.
func (p *place) deferred() bool { return p != nil && (p.isDefer || p.caller.deferred()) }

// stack names p by its instruction and those of its callers.
func (p *place) stack() uint64 {
	if p == nil {
		return 0
	}
	return mix(p.caller.stack(), p.site)
}

// String returns the file and line of p.
func (p *place) String() string {
	p = p.visible()
	return fmt.Sprintf("%s:%d", p.fn.Pkg.Files[p.pos.File], p.pos.Line)
}

// function returns the shared state of fn.
func (e *Explorer) function(fn *code.Func) *function {
	f := e.functions[fn]
	if f == nil {
		f = &function{Func: fn, id: hashText(fn.Name), covered: make([]bool, len(fn.Blocks))}
		e.functions[fn] = f
		for i := range fn.Consts {
			f.consts = append(f.consts, e.constant(f, &fn.Consts[i]))
		}
	}
	return f
}

func (e *Explorer) constant(f *function, c *code.Const) value {
	switch c.Kind {
	case code.ConstInt:
		return integer(c.Int)
	case code.ConstFloat:
		return float(c.Float)
	case code.ConstString:
		return text(c.Text)
	case code.ConstOpaque:
		return unknown(hashText(c.Text))
	case code.ConstStruct, code.ConstArray:
		a := &aggregate{isArray: c.Kind == code.ConstArray}
		for _, op := range c.Elems {
			a.elems = append(a.elems, f.consts[^op])
		}
		return value{kind: kAggregate, p: a}
	case code.ConstFunc:
		return value{kind: kLate, p: &closure{target: e.target(c.Text), id: hashText(c.Text), constant: c}}
	case code.ConstGlobal:
		return value{kind: kLate, p: c}
	}
	return value{}
}

// get returns the value of an operand of the current frame.
func (t *thread) get(op code.Operand) value {
	f := t.frame
	switch {
	case op >= 0:
		return f.regs[op]
	case op == code.None:
		return value{}
	}
	v := f.fn.consts[^op]
	if v.kind != kLate {
		return v
	}
	c, isFunc := v.p.(*closure)
	if !isFunc {
		return t.global(v.p.(*code.Const)).self.value()
	}
	if c.constant.TypeArgs != nil || f.typeArgs != nil {
		instance := *c
		instance.typeArgs = f.typeArgs
		if !c.constant.Nested {
			instance.typeArgs = t.types(c.constant.TypeArgs)
		}
		c = &instance
	}
	return value{kind: kFunc, p: c}
}

func (t *thread) getAll(ops []code.Operand) []value {
	vs := make([]value, len(ops))
	for i, op := range ops {
		vs[i] = t.get(op)
	}
	return vs
}

// typ returns a type of the current function, as instantiated.
func (t *thread) typ(index int32) *typ { return t.frame.fn.Pkg.Type(index).Subst(t.frame.typeArgs) }

func (t *thread) types(indices []int32) []*typ {
	var list []*typ
	for _, i := range indices {
		list = append(list, t.typ(i))
	}
	return list
}

// loop returns the loop that a branch enters or lies in.
func (p *place) loop() *code.Loop {
	block := &p.fn.Blocks[p.block]
	if len(block.Succs) == 2 && p.fn.entersLoop(block) {
		block = &p.fn.Blocks[block.Succs[0].To]
	}
	return &p.fn.Loops[block.Loop]
}
