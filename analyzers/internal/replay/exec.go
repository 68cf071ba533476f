package replay

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// execute runs the current frame to its exit, unless the thread halts first.
func (t *thread) execute() {
	f := t.frame
	for exit := int32(len(f.fn.Blocks) - 1); f.block != exit; {
		next := t.finishBlock()
		for isTrip := false; t.halt == running && next.back && !isTrip; {
			next, isTrip = t.repeat(next)
		}
		if t.halt != running {
			return
		}
		t.enter(next)
	}
}

// A jump is an edge that is being taken, with the values for the phis at its end.
type jump struct {
	to   int32
	back bool // to the header of a loop around it
	args []value
}

// jump takes a successor of the current block. Unless kept, its values last until the next one.
func (t *thread) jump(succ int, kept bool) jump {
	f := t.frame
	edge := &f.fn.Blocks[f.block].Succs[succ]
	j := jump{to: edge.To, back: edge.To <= f.block}
	t.scratch = t.scratch[:0]
	for _, op := range edge.Args {
		v := t.get(op)
		if v.kind == kFloat {
			v = v.because(f.onlySomeRanks())
		}
		t.scratch = append(t.scratch, v)
	}
	if j.args = t.scratch; kept {
		j.args = slices.Clone(j.args)
	}
	return j
}

// enter moves the current frame to the end of a jump.
func (t *thread) enter(j jump) {
	f := t.frame
	f.leaveLoops(j.to)
	block := &f.fn.Blocks[j.to]
	for i, phi := range block.Phis {
		f.regs[phi] = j.args[i]
	}
	f.block, f.index = j.to, 0
	if block.Loop != 0 && !j.back && f.fn.Loops[block.Loop].Header == j.to {
		t.startLoop(&f.fn.Loops[block.Loop])
	}
}

// finishBlock runs the current block and picks its successor.
func (t *thread) finishBlock() jump {
	succ, cond := t.runBlock()
	switch {
	case t.halt != running:
		return jump{}
	case succ != undecided:
		return t.jump(succ, false)
	}
	if j, ok := t.mergeBranch(cond); ok || t.halt != running {
		return j
	}
	return t.jump(t.guessBranch(cond), false)
}

// undecided is the successor of a block whose condition is unknown.
const undecided = -1

// runBlock runs the current block's instructions. It returns the successor to
// take, or undecided and the condition.
func (t *thread) runBlock() (succ int, cond value) {
	f := t.frame
	block := &f.fn.Blocks[f.block]
	if !f.fn.covered[f.block] && !t.blind { // a blind run checks too little to count
		f.fn.covered[f.block] = true
		t.covered++
	}
	if t.steps += 1 + len(block.Instrs); t.steps > t.stepLimit {
		t.giveUp("the run used all its steps")
		return
	}
	for i := range block.Instrs {
		f.index = i
		in := &block.Instrs[i]
		v := t.step(in)
		if t.halt != running {
			return
		}
		if in.Flags&code.Uniform != 0 {
			v = t.declareUniform(v)
		}
		if in.Dst != code.None {
			f.regs[in.Dst] = v
		}
	}
	f.index = len(block.Instrs)
	switch len(block.Succs) {
	case 0:
		t.panic()
	case 2:
		return t.branch(block)
	}
	return
}

func (t *thread) step(in *code.Instr) value {
	var x, y value
	switch {
	case in.Op == code.Call || in.Op == code.Builtin:
		return t.callInstr(in)
	case len(in.Args) > 1:
		y = t.get(in.Args[1])
		fallthrough
	case len(in.Args) > 0:
		x = t.get(in.Args[0])
	}
	switch in.Op {
	case code.Move:
		return x
	case code.New, code.MakeMap:
		return t.newObject(t.frame.moment(), value{}).self.value()
	case code.Load:
		return t.load(x)
	case code.Store:
		t.store(x, y)
	case code.Binary:
		if (x.marks|y.marks)&(counting|fromFlag|fromRank) != 0 {
			t.noteOperands(in, x, y)
		}
		return binary(in.Tok, in.Num, x, y)
	case code.Unary:
		return unary(in.Tok, in.Num, x)
	case code.Convert:
		if in.Types != nil {
			return convert(x, t.typ(in.Types[0]).Num)
		}
		return convert(x, in.Num)
	case code.Struct:
		return tuple(t.getAll(in.Args)...)
	case code.Array:
		return array(t.getAll(in.Args)...)
	case code.Field:
		return x.part(int(in.N))
	case code.FieldAddr:
		return t.pointer(x).field(int(in.N)).value().because(x.why)
	case code.Index:
		return t.element(x, y).because(y.why)
	case code.IndexAddr:
		return t.indexAddr(t.sliceOrArray(x, in.N), y).because(x.why)
	case code.Slice:
		return t.reslice(in, x, y).because(x.why)
	case code.ArrayOf:
		return t.arrayOf(t.slice(x))
	case code.MakeSlice:
		return t.newSlice(t.frame.moment(), value{}, x, y).value()
	case code.MakeChan:
		return handle(t.frame.moment(), &channel{capacity: x})
	case code.MakeClosure:
		c := *x.p.(*closure)
		c.bindings, c.id = t.getAll(in.Args[1:]), t.frame.moment()
		return value{kind: kFunc, p: &c}
	case code.MakeIface:
		return t.box(x, t.typ(in.Types[0]))
	case code.TypeAssert:
		return t.typeAssert(in, x)
	case code.TypeSwitch:
		return t.typeSwitch(in, x)
	case code.MapLookup:
		return commaOk(in)(t.lookup(x, y))
	case code.MapUpdate:
		t.update(x, y, t.get(in.Args[2]))
	case code.Range:
		return t.startRange(in, x)
	case code.Next:
		return t.next(x)
	case code.ChanSend:
		t.selectCase([]commCase{{ch: x, val: y, send: true}}, true)
	case code.ChanRecv:
		_, v, ok := t.selectCase([]commCase{{ch: x}}, true)
		return commaOk(in)(v, ok)
	case code.Select:
		return t.selectInstr(in)
	case code.RunDefers:
		t.runDefers()
	default:
		return t.digest(uint64(token.TYPE), t.getAll(in.Args)...)
	}
	return value{}
}

// commaOk returns a function that shapes a value and its ok as the instruction wants them.
func commaOk(in *code.Instr) func(v, ok value) value {
	if in.Flags&code.CommaOk != 0 {
		return func(v, ok value) value { return tuple(v, ok) }
	}
	return func(v, _ value) value { return v }
}

// sliceOrArray returns x as a slice. If length is not negative, x points to an array of that length.
func (t *thread) sliceOrArray(x value, length int64) *slice {
	if length < 0 && x.kind != kRef {
		return t.slice(x)
	}
	r, n := t.pointer(x), integer(length)
	if length < 0 { // an array behind a type parameter
		n = derive(saltLen, x)
	}
	if r.parent == nil && r.obj.length.isZero() {
		r.obj.length = n
	}
	return &slice{array: r, length: n, capacity: n}
}

func (t *thread) indexAddr(s *slice, i value) value {
	if i.kind == kInt && (i.n < 0 || s.length.kind == kInt && i.n >= s.length.n) {
		t.die()
	}
	return s.at(i).value().because(i.why)
}

func (t *thread) reslice(in *code.Instr, x, low value) value {
	if in.Num == code.String {
		return derive(uint64(token.COLON), t.getAll(in.Args)...)
	}
	s := t.sliceOrArray(x, in.N)
	high := s.length
	if in.Args[2] != code.None {
		high = t.get(in.Args[2])
		t.checkPayloadUse(s, high)
	}
	out := s.window(low, high)
	if in.Args[3] != code.None {
		out.capacity = sub(t.get(in.Args[3]), low)
	}
	if x.isZero() {
		return x
	}
	if out.length.kind == kInt && out.length.n < 0 {
		t.die()
	}
	return out.value()
}

func (t *thread) arrayOf(s *slice) value {
	if s.offset.isZero() {
		return s.array.value()
	}
	// A ref can't start in the middle of an array, so the two part ways here.
	return derive(saltPointee, s.value()).with(murky | nonNil)
}

// declareUniform returns v, computed under //mpivet:uniform, as the same on all ranks.
func (t *thread) declareUniform(v value) value {
	salt := t.frame.site()
	return mapParts(v, func(v value) value {
		salt++
		if v.refers() || v.why == nil && !v.is(murky) {
			return v
		}
		return unknown(salt).with(v.marks & (natural | nonNil))
	})
}
