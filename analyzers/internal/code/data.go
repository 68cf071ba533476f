package code

import (
	"go/token"
	"iter"
	"slices"
)

// Results returns the registers that hold the function's results at its exit.
func (fn *Func) Results() []Operand { return fn.Blocks[len(fn.Blocks)-1].Phis }

// Setter returns the instruction whose result a register holds, with its block. For a phi or a parameter it returns nil.
func (fn *Func) Setter(reg Operand) (block int32, in *Instr) {
	if fn.setters == nil {
		fn.index()
	}
	s := fn.setters[reg]
	return s.block, s.in
}

// SetsIn reports whether an instruction of the loop sets an operand.
func (fn *Func) SetsIn(l *Loop, op Operand) bool {
	if op < 0 {
		return false
	}
	block, in := fn.Setter(op)
	return in != nil && l.Contains(block)
}

// A setter is what gives a register its value: an instruction, or for a phi any of several operands.
type setter struct {
	block int32
	in    *Instr
	args  []Operand
}

func (fn *Func) index() {
	fn.setters = make([]setter, fn.Regs)
	for b := range fn.Blocks {
		block := &fn.Blocks[b]
		for i := range block.Instrs {
			if in := &block.Instrs[i]; in.Dst != None {
				fn.setters[in.Dst] = setter{block: int32(b), in: in}
			}
		}
		for _, e := range block.Succs {
			for i, phi := range fn.Blocks[e.To].Phis {
				fn.setters[phi].args = append(fn.setters[phi].args, e.Args[i])
			}
		}
	}
}

// Feeding yields a register and those that it may be computed from, nearest first. It looks through phis,
// and through the instructions that pass a test, if there is one.
func (fn *Func) Feeding(reg Operand, through func(*Instr) bool) iter.Seq[Operand] {
	const horizon = 32
	return func(yield func(Operand) bool) {
		queue := []Operand{reg}
		for i := 0; reg >= 0 && i < min(len(queue), horizon) && yield(queue[i]); i++ {
			_, in := fn.Setter(queue[i])
			args := fn.setters[queue[i]].args
			if in != nil && through != nil && through(in) {
				args = in.Args
			}
			for _, arg := range args {
				if arg >= 0 && !slices.Contains(queue, arg) {
					queue = append(queue, arg)
				}
			}
		}
	}
}

// CountsToFloat reports whether a loop's bound is computed from a float that is rounded, as a number of substeps is.
func (fn *Func) CountsToFloat(l *Loop) bool {
	if l.Counter == nil {
		return false
	}
	for reg := range fn.Feeding(l.Counter.Bound, func(in *Instr) bool {
		return in.Num.IsInt() && (in.Op == Binary || in.Name == "max" || in.Name == "min")
	}) {
		if _, in := fn.Setter(reg); in != nil && in.Op == Convert && Num(in.N).IsFloat() {
			return true
		}
	}
	return false
}

// Supplier returns the call that decides an argument of the call at p: p itself, unless its function
// computes that from a parameter. The receiver of a method is the argument 0.
func (p *Place) Supplier(arg int) *Place {
	in := p.Instr()
	if in == nil || in.Op != Call || p.Caller == nil || p.Caller.Pos.Line == 0 {
		return p
	}
	if in.Name == "" {
		arg++ // the function comes first
	}
	if arg >= len(in.Args) {
		return p
	}
	computes := func(in *Instr) bool {
		return slices.Contains([]Op{Move, Binary, Unary, Convert, Slice, MakeSlice, MakeIface}, in.Op)
	}
	for reg := range p.Func.Feeding(in.Args[arg], computes) {
		if int(reg) < p.Func.Params {
			return p.Caller.Supplier(int(reg))
		}
	}
	return p
}

// IsProduct reports whether a multiplication sets the operand.
func (fn *Func) IsProduct(op Operand) bool {
	if op < 0 {
		return false
	}
	_, in := fn.Setter(op)
	return in != nil && in.Op == Binary && in.Tok == token.MUL
}

// TestsForNone reports whether the block's branch compares an integer with zero.
func (fn *Func) TestsForNone(block *Block) bool {
	test := block.Comparison()
	return test != nil && test.Num.IsInt() && test.Args[1] < 0 && fn.Consts[^test.Args[1]].Int == 0
}
