package lower

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// defs says where each register of a function is set.
type defs struct {
	fn     *code.Func
	block  []int32
	instr  []*code.Instr // nil for a parameter or a phi
	floats []bool
}

// describeLoops fills in fn.Carried, and what each loop does and counts.
func (b *body) describeLoops() {
	fn := b.fn
	if len(fn.Loops) == 1 {
		return
	}
	d := defs{fn, make([]int32, fn.Regs), make([]*code.Instr, fn.Regs), make([]bool, fn.Regs)}
	for v, op := range b.ops {
		if op >= 0 {
			d.floats[op] = isFloats(v.Type())
		}
	}
	for i := range fn.Blocks {
		block := &fn.Blocks[i]
		for _, phi := range block.Phis {
			d.block[phi] = int32(i)
		}
		for j := range block.Instrs {
			if in := &block.Instrs[j]; in.Dst != code.None {
				d.block[in.Dst], d.instr[in.Dst] = int32(i), in
			}
		}
	}
	d.findCarried()
	for i := 1; i < len(fn.Loops); i++ {
		d.classify(&fn.Loops[i])
		fn.Loops[i].Counter = d.counter(&fn.Loops[i])
	}
}

func (d defs) findCarried() {
	carried := make([]bool, d.fn.Regs)
	for i := range d.fn.Blocks {
		use := func(ops ...code.Operand) {
			d.noteYields(ops, int32(i))
			for _, op := range ops {
				if op >= 0 && !carried[op] && !d.fn.Loops[d.fn.Blocks[d.block[op]].Loop].Contains(int32(i)) {
					carried[op] = true
					d.fn.Carried = append(d.fn.Carried, code.Carried{Reg: op, Block: d.block[op]})
				}
			}
		}
		block := &d.fn.Blocks[i]
		for j := range block.Instrs {
			use(block.Instrs[j].Args...)
		}
		for _, e := range block.Succs {
			use(block.Cond)
			use(e.Args...)
			d.noteYields(e.Args, e.To)
		}
	}
}

// noteYields marks the loops that set the operands, and that the block which uses them lies beyond.
func (d defs) noteYields(ops []code.Operand, user int32) {
	for _, op := range ops {
		if op < 0 || d.floats[op] || d.fn.Blocks[user].Fate != code.GoesOn {
			continue
		}
		for l := &d.fn.Loops[d.fn.Blocks[d.block[op]].Loop]; !l.Contains(user); l = &d.fn.Loops[l.Parent] {
			l.Yields = true
		}
	}
}

func (d defs) classify(loop *code.Loop) {
	for _, block := range d.fn.Blocks[loop.Header : loop.End+1] {
		for i := range block.Instrs {
			loop.Builds = loop.Builds || block.Instrs[i].Builds()
			switch in := &block.Instrs[i]; {
			case in.Num.IsFloat() || in.Num == code.Complex:
				loop.Numeric = true
			case in.Op == code.Struct, in.Op == code.MakeSlice, in.Op == code.MakeClosure:
				loop.Structural = true
			}
		}
	}
	loop.Numeric = loop.Numeric && !loop.Structural
}

// counter recognizes a loop that counts to a bound, tested at its top or at its bottom.
func (d defs) counter(loop *code.Loop) *code.Counter {
	var back *code.Edge
	var latch *code.Block
	for i := loop.Header; i <= loop.End; i++ {
		for j, e := range d.fn.Blocks[i].Succs {
			if e.To != loop.Header {
				continue
			}
			if back != nil && !d.sameCounts(back, &e) {
				return nil
			}
			back, latch = &d.fn.Blocks[i].Succs[j], &d.fn.Blocks[i]
		}
	}
	header := &d.fn.Blocks[loop.Header]
	for i, phi := range header.Phis {
		next := back.Args[i]
		step := d.def(next)
		if step == nil || step.Op != code.Binary || !step.Num.IsInt() || step.Args[0] != phi ||
			step.Tok != token.ADD && step.Tok != token.SUB || !d.steady(step.Args[1], loop) {
			continue
		}
		c := &code.Counter{Phi: i, Step: step.Args[1], Down: step.Tok == token.SUB}
		for _, block := range []*code.Block{header, latch} {
			test := d.def(block.Cond)
			if len(block.Succs) != 2 || loop.Contains(block.Succs[1].To) || test == nil || test.Op != code.Binary {
				continue
			}
			c.Bound, c.Test = test.Args[1], test.Tok
			c.Fatal = d.fn.Blocks[block.Succs[1].To].Fate > block.Fate
			if c.Most = 0; !c.Down && c.Bound < 0 {
				c.Most = d.fn.Consts[^c.Bound].Int
			} else if bound := d.def(c.Bound); !c.Down && bound != nil && bound.Name == "len" {
				c.Most = max(0, bound.N)
			}
			switch {
			case !d.steady(c.Bound, loop):
			case test.Args[0] == phi && block == header, test.Args[0] == next && block.Succs[0].To == loop.Header:
				return c
			case test.Args[0] == next && block == header: // a range over a slice starts at -1
				c.Lead = 1
				return c
			}
		}
	}
	return nil
}

// sameCounts reports whether two back edges pass the same result of arithmetic to some phi.
func (d defs) sameCounts(a, b *code.Edge) bool {
	for i, op := range a.Args {
		if op == b.Args[i] && d.def(op) != nil {
			return true
		}
	}
	return false
}

func (d defs) def(op code.Operand) *code.Instr {
	if op < 0 {
		return nil
	}
	return d.instr[op]
}

// steady reports whether op is likely to have one value on all trips of the loop.
// A bound such as len(s.cells) is computed anew on each trip, but seldom changes.
func (d defs) steady(op code.Operand, loop *code.Loop) bool {
	if op < 0 || !loop.Contains(d.block[op]) {
		return true
	}
	in := d.instr[op]
	if in == nil {
		return false
	}
	for _, arg := range in.Args {
		if !d.steady(arg, loop) {
			return false
		}
	}
	return true
}
