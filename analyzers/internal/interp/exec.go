package interp

import (
	"go/token"
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// execute runs the current frame to its exit, unless the thread halts first.
func (t *Thread) execute() {
	f := t.Frame
	for exit := int32(len(f.Func.Blocks) - 1); f.block != exit; {
		next, swept := t.sweepAgain()
		if !swept {
			next = t.finishBlock()
		}
		for isTrip := false; t.Halt == Running && next.back && !isTrip; {
			next, isTrip = t.repeat(next)
		}
		if t.Halt != Running {
			return
		}
		t.enter(next)
	}
}

// A jump is an edge that is being taken, with the values for the phis at its end.
type jump struct {
	to   int32
	back bool // to the header of a loop around it
	args []value.Value
}

// jump takes a successor of the current block. Unless kept, its values last until the next one.
func (t *Thread) jump(succ int, kept bool) jump {
	f := t.Frame
	edge := &f.Func.Blocks[f.block].Succs[succ]
	j := jump{to: edge.To, back: edge.To <= f.block}
	t.scratch = t.scratch[:0]
	for _, op := range edge.Args {
		v := t.get(op)
		t.scratch = append(t.scratch, f.stamp(v, v.Kind == value.KindFloat))
	}
	if j.args = t.scratch; kept {
		j.args = slices.Clone(j.args)
	}
	return j
}

// enter moves the current frame to the end of a jump.
func (t *Thread) enter(j jump) {
	f := t.Frame
	if l := f.loop(); l != nil && !l.Contains(j.to) {
		t.noteKernel(l)
		f.leaveLoops(j.to)
	}
	f.side.Leave(j.to)
	f.guessed.Leave(j.to)
	block := &f.Func.Blocks[j.to]
	for i, phi := range block.Phis {
		f.regs[phi] = j.args[i]
	}
	f.from, f.block, f.index = f.block, j.to, 0
	if block.Loop != 0 && !j.back && f.Func.Loops[block.Loop].Header == j.to {
		t.startLoop(&f.Func.Loops[block.Loop])
	}
}

// finishBlock runs the current block and picks its successor.
func (t *Thread) finishBlock() jump {
	succ, cond := t.runBlock()
	switch {
	case t.Halt != Running:
		return jump{}
	case succ != undecided:
		return t.jump(succ, false)
	}
	if picks, _ := t.testsPeer(t.ownCount(cond)); !picks || t.Speculating > 0 {
		if j, ok := t.mergeBranch(cond); ok || t.Halt != Running {
			return j
		}
	}
	return t.jump(t.guessBranch(cond), false)
}

// undecided is the successor of a block whose condition is unknown.
const undecided = -1

// runBlock runs the current block's instructions. It returns the successor to
// take, or undecided and the condition.
func (t *Thread) runBlock() (succ int, cond value.Value) {
	f := t.Frame
	block := &f.Func.Blocks[f.block]
	if !f.Func.Covered[f.block] && !t.Blind { // a blind run checks too little to count
		f.Func.Covered[f.block] = true
		if t.Covered++; t.Speculating > 0 {
			t.glimpsed = append(t.glimpsed, &f.Func.Covered[f.block])
		}
	}
	if t.Steps += 1 + len(block.Instrs); t.Steps > t.stepLimit {
		t.giveUp("the run used all its steps")
		return
	}
	for i := 0; i < len(block.Instrs); i++ {
		f.index = i
		in := &block.Instrs[i]
		if in.Flags&code.OnlyLoaded != 0 && !t.Tracing && t.loadDirectly(in, &f.regs[block.Instrs[i+1].Dst]) {
			i++
			continue
		}
		v := t.step(in)
		if t.Halt != Running {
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

func (t *Thread) step(in *code.Instr) value.Value {
	var x, y value.Value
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
		return t.made(t.NewObject(t.Frame.Moment(), value.Value{})).Self.Value()
	case code.Load:
		return t.loadAs(x, in.Num)
	case code.Store:
		if y.Kind == value.KindFloat && t.vague {
			y = t.obscure(x, y)
		}
		if r, ok := x.P.(*value.Ref); ok && in.Num == code.Int64 && y.Kind == value.KindInt && (r.Via != nil && r.Obj.Length.N > 3 || r.Via == nil && y.Is(value.FromRank) && r.InList()) {
			t.built++
		}
		if t.sweep != nil && in.Flags&code.OnFloats == 0 {
			t.sweepStore(x, y)
		} else {
			t.Store(x, y)
		}
	case code.Binary:
		if in.Num.IsInt() && in.Num != code.Uint8 && !t.picksCase(in, x) { // a byte is part of a text, and no setting
			if (x.Marks|y.Marks)&value.Input != 0 && t.Whole {
				t.noteFirstUse(in.Tok, x, y)
			}
			if x, y = t.pin(x), t.pin(y); y.Is(value.Settings) && x.Why != nil {
				t.noteOwnCount(in, x, y)
			} else if in.Tok == token.REM && t.isDue(in, x, y) {
				return value.Value{}
			}
		} else if in.Num.IsFloat() {
			if (x.Marks|y.Marks)&value.Murky != 0 {
				x, y = t.Own(x), t.Own(y)
			}
			if t.flops++; (x.Why != nil || y.Why != nil) && in.Tok.Precedence() == token.EQL.Precedence() {
				t.noteDataTest(x, y)
			}
			if (x.Marks|y.Marks)&value.Murky == value.Mixed && (x.IsOwn() || y.IsOwn()) {
				x.Marks, y.Marks = x.Marks&^value.Mixed, y.Marks&^value.Mixed
			}
		}
		if (x.Marks|y.Marks)&(value.Counting|value.FromSetting|value.FromRank) != 0 {
			t.noteOperands(in, x, y)
		}
		return value.Binary(in.Tok, in.Num, x, y)
	case code.Unary:
		return value.Unary(in.Tok, in.Num, x)
	case code.Convert:
		if from := code.Num(in.N); from.IsInt() && from != code.Uint8 {
			x = t.pin(x)
		} else if from.IsFloat() && in.Num.IsInt() {
			x = t.asSetting(x)
		}
		if in.Types != nil {
			return value.Convert(x, t.typ(in.Types[0]).Num)
		}
		return value.Convert(x, in.Num)
	case code.Bytes:
		return t.bytes(x)
	case code.Struct:
		return value.Tuple(t.getAll(in.Args)...)
	case code.Array:
		return value.Array(t.getAll(in.Args)...)
	case code.Field:
		return x.Part(int(in.N))
	case code.FieldAddr:
		return t.Pointer(x).Field(int(in.N)).Value().Because(x.Why)
	case code.Index:
		return t.Element(x, t.pin(y)).Because(y.Why)
	case code.IndexAddr:
		return t.indexAddr(t.SliceOrArray(x, in.N), t.pin(y)).Because(x.Why)
	case code.Slice:
		return t.reslice(in, x, t.pin(y)).Because(x.Why)
	case code.ArrayOf:
		return t.arrayOf(t.Slice(x))
	case code.Elements:
		s := t.Slice(x).Window(value.Value{}, value.Int(in.N))
		t.Access(value.Region{Span: s}, Reading)
		return t.Content(s)
	case code.MakeSlice:
		if x = t.pin(x); x.Is(value.Settings) {
			t.NoteLength(x)
		}
		s := t.NewSlice(t.Frame.Moment(), value.Value{}, x, t.pin(y))
		t.made(s.Array.Obj)
		return s.Value()
	case code.MakeChan:
		return value.Handle(t.Frame.Moment(), &channel{capacity: t.pin(x)})
	case code.MakeClosure:
		c := *x.P.(*Closure)
		c.Bindings = t.getAll(in.Args[1:])
		return value.Value{Kind: value.KindFunc, N: int64(t.Frame.Moment()), P: &c}
	case code.MakeIface:
		return t.box(x, t.typ(in.Types[0]))
	case code.TypeAssert:
		return t.typeAssert(in, x)
	case code.TypeSwitch:
		return t.typeSwitch(in, x)
	case code.MapLookup:
		return commaOk(in)(t.lookup(x, y))
	case code.MapUpdate:
		t.failSweep()
		t.built += int(value.Bool(y.IsConstant()).N)
		t.update(x, y, t.get(in.Args[2]))
	case code.Range:
		t.failSweep()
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
		return t.Digest(uint64(token.TYPE), t.getAll(in.Args)...)
	}
	return value.Value{}
}

// commaOk returns a function that shapes a value and its ok as the instruction wants them.
func commaOk(in *code.Instr) func(v, ok value.Value) value.Value {
	if in.Flags&code.CommaOk != 0 {
		return func(v, ok value.Value) value.Value { return value.Tuple(v, ok) }
	}
	return func(v, _ value.Value) value.Value { return v }
}

// SliceOrArray returns x as a slice. If length is not negative, x points to an array of that length.
func (t *Thread) SliceOrArray(x value.Value, length int64) *value.Slice {
	if length < 0 && x.Kind != value.KindRef {
		return t.Slice(x)
	}
	r, n := t.Pointer(x), value.Int(length)
	if length < 0 { // an array behind a type parameter
		n = value.Derive(value.SaltLen, x)
	}
	if r.Parent == nil && r.Obj.Length.IsZero() {
		r.Obj.Length = n
	}
	return &value.Slice{Array: r, Length: n, Capacity: n}
}

func (t *Thread) indexAddr(s *value.Slice, i value.Value) value.Value {
	if i.Is(value.Counting) {
		t.indexedAt = t.Steps
	}
	if i.Kind == value.KindInt && (i.N < 0 || s.Length.Kind == value.KindInt && i.N >= s.Length.N) {
		t.Fault(i, s.Length)
	}
	if i.Kind == value.KindInt && s.Length.Kind == value.KindUnknown && s.Length.P == nil && t.Speculating == 0 {
		t.FactAbout(s.Length).Confine(i.N+1, math.MaxInt64)
	}
	return s.At(i).Value().Because(i.Why)
}

func (t *Thread) reslice(in *code.Instr, x, low value.Value) value.Value {
	if in.Num == code.String {
		return value.Derive(uint64(token.COLON), t.getAll(in.Args)...).With(x.Marks & value.Input)
	}
	s := t.SliceOrArray(x, in.N)
	high := s.Length
	if in.Args[2] != code.None {
		high = t.pin(t.get(in.Args[2]))
		if high.Why != nil && high.Why.Source != nil {
			t.Host.Resliced(t, s, high)
		}
	}
	out := s.Window(low, high)
	if in.Args[3] != code.None {
		out.Capacity = value.Sub(t.get(in.Args[3]), low)
	}
	if x.IsZero() {
		return x
	}
	if out.Length.Kind == value.KindInt && out.Length.N < 0 {
		t.Fault(out.Length)
	}
	return out.Value()
}

func (t *Thread) arrayOf(s *value.Slice) value.Value {
	if s.Offset.IsZero() {
		return s.Array.Value()
	}
	// A ref can't start in the middle of an array, so the two part ways here.
	return value.Derive(value.SaltPointee, s.Value()).With(value.Murky | value.NonNil)
}

// declareUniform returns v, computed under //mpivet:uniform, as the same on all ranks.
func (t *Thread) declareUniform(v value.Value) value.Value {
	salt := t.Frame.Site()
	return value.MapParts(v, func(v value.Value) value.Value {
		salt++
		if v.Refers() || v.Why == nil && !v.Is(value.Murky) {
			return v
		}
		return value.Unknown(salt).With(v.Marks & (value.Natural | value.NonNil))
	})
}

// bytes returns a string as a slice. Text in the program that it goes on to parse stands for an input.
func (t *Thread) bytes(s value.Value) value.Value {
	v := t.Digest(uint64(token.TYPE), s)
	if s.Kind == value.KindString {
		v.Marks |= value.Input
		t.Behind(v).Length = t.LengthOf(s)
	}
	return v
}
