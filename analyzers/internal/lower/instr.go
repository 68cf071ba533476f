package lower

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// instr lowers an instruction that is neither a phi nor the end of a block.
func (b *body) instr(src ir.Instruction) code.Instr {
	in := b.operation(src)
	in.Dst = code.None
	if v, ok := src.(ir.Value); ok {
		in.Dst = b.operand(v)
	}
	return in
}

func (b *body) op(op code.Op, args ...ir.Value) code.Instr {
	return code.Instr{Op: op, Args: b.operands(args...)}
}

func flagIf(cond bool, flag code.Flag) code.Flag {
	if cond {
		return flag
	}
	return 0
}

func (b *body) operation(src ir.Instruction) (in code.Instr) {
	switch s := src.(type) {
	case *ir.Alloc:
		in.Op = code.New
	case *ir.Load:
		if len(*s.Referrers()) > 0 { // a range over an array's indices reads nothing
			in = b.op(code.Load, s.X)
			in.Num = numOf(s.Type())
		}
	case *ir.Store:
		in = b.op(code.Store, s.Addr, s.Val)
		in.Num, in.Flags = numOf(s.Val.Type()), flagIf(isFloats(s.Val.Type()), code.OnFloats)
	case *ir.BinOp:
		in = b.op(code.Binary, s.X, s.Y)
		in.Tok, in.Num = s.Op, numOf(s.X.Type())
	case *ir.UnOp:
		in = b.op(code.Unary, s.X)
		in.Tok, in.Num = s.Op, numOf(s.X.Type())
	case *ir.ChangeType:
		in = b.changeType(s)
	case *ir.ChangeInterface:
		in = b.op(code.Move, s.X)
	case *ir.Convert:
		in = b.convert(s.X, s.Type())
	case *ir.MultiConvert:
		in = b.convert(s.X, s.Type())
	case *ir.SliceToArrayPointer:
		in = b.op(code.ArrayOf, s.X)
	case *ir.SliceToArray:
		in = b.op(code.Elements, s.X)
		in.N = arrayLen(s.Type())
	case *ir.CompositeValue:
		in = b.op(code.Struct, s.Values...)
		if arrayLen(s.Type()) >= 0 {
			in.Op = code.Array
		}
	case *ir.MakeInterface:
		in = b.typed(code.MakeIface, s.X, s.X.Type())
	case *ir.MakeClosure:
		in = b.op(code.MakeClosure, append([]ir.Value{s.Fn}, s.Bindings...)...)
	case *ir.MakeMap:
		in.Op = code.MakeMap
	case *ir.MakeChan:
		in = b.op(code.MakeChan, s.Size)
	case *ir.MakeSlice:
		in = b.op(code.MakeSlice, s.Len, s.Cap)
	case *ir.Slice:
		in = b.op(code.Slice, s.X, s.Low, s.High, s.Max)
		in.N, in.Num = arrayLen(s.X.Type()), numOf(s.X.Type())
	case *ir.FieldAddr:
		in = b.op(code.FieldAddr, s.X)
		in.N = int64(s.Field)
	case *ir.Field:
		in = b.op(code.Field, s.X)
		in.N = int64(s.Field)
	case *ir.Extract:
		in = b.op(code.Field, s.Tuple)
		in.N = int64(s.Index)
	case *ir.IndexAddr:
		in = b.op(code.IndexAddr, s.X, s.Index)
		in.N = arrayLen(s.X.Type())
	case *ir.Index:
		in = b.op(code.Index, s.X, s.Index)
	case *ir.StringLookup:
		in = b.op(code.Index, s.X, s.Index)
	case *ir.MapLookup:
		in = b.op(code.MapLookup, s.X, s.Index)
		in.Flags = flagIf(s.CommaOk, code.CommaOk)
	case *ir.MapUpdate:
		in = b.op(code.MapUpdate, s.Map, s.Key, s.Value)
	case *ir.Range:
		in = b.op(code.Range, s.X)
		in.Num = numOf(s.X.Type())
	case *ir.Next:
		in = b.op(code.Next, s.Iter)
	case *ir.TypeAssert:
		in = b.typed(code.TypeAssert, s.X, s.AssertedType)
		in.Flags = flagIf(s.CommaOk, code.CommaOk)
	case *ir.TypeSwitch:
		in = b.typed(code.TypeSwitch, s.Tag, s.Conds...)
		in.Results, in.Flags = caseLetters(s), defaultFlag(s)
	case *ir.Send:
		in = b.op(code.ChanSend, s.Chan, s.X)
	case *ir.Recv:
		in = b.op(code.ChanRecv, s.Chan)
		in.Flags = flagIf(s.CommaOk, code.CommaOk)
	case *ir.Select:
		in.Op, in.Flags = code.Select, flagIf(s.Blocking, code.Blocking)
		for _, state := range s.States {
			in.Args = append(in.Args, b.operands(state.Chan, state.Send)...)
		}
	case *ir.Call:
		in = b.call(&s.Call)
		in.Flags |= b.errorFlags(s) | b.dropFlag(s)
	case *ir.Go:
		in = b.call(&s.Call)
		in.Flags = code.Spawned
	case *ir.Defer:
		in = b.call(&s.Call)
		in.Flags, in.N = code.Deferred, int64(b.operand(s.DeferStack))
	case *ir.RunDefers:
		in.Op = code.RunDefers
	default:
		for _, operand := range src.Operands(nil) {
			if *operand != nil {
				in.Args = append(in.Args, b.operand(*operand))
			}
		}
	}
	return in
}

func (b *body) typed(op code.Op, x ir.Value, ts ...types.Type) code.Instr {
	in := b.op(op, x)
	for _, t := range ts {
		in.Types = append(in.Types, b.types.index(t, true))
	}
	return in
}

func caseLetters(s *ir.TypeSwitch) string {
	letters := make([]byte, len(s.Conds))
	for i := range letters {
		letters[i] = code.ResultOther
		if t := s.Type().(*types.Tuple).At(i + 1).Type(); types.IsInterface(t) && !isTypeParam(t) {
			letters[i] = code.ResultBoxed
		}
	}
	return string(letters)
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func (b *body) changeType(s *ir.ChangeType) code.Instr {
	// A type parameter's underlying type is an interface, so the IR sees no boxing here.
	if isTypeParam(s.X.Type()) && !isTypeParam(s.Type()) && types.IsInterface(s.Type()) {
		return b.typed(code.MakeIface, s.X, s.X.Type())
	}
	return b.op(code.Move, s.X)
}

func (b *body) convert(x ir.Value, to types.Type) code.Instr {
	from := numOf(x.Type())
	switch {
	case isTypeParam(to):
		return b.typed(code.Convert, x, to)
	case from == code.String && numOf(to) != code.String:
		return b.op(code.Bytes, x)
	case from == code.String || numOf(to) == code.String:
		return b.op(code.Opaque, x)
	}
	in := b.op(code.Convert, x)
	in.Num, in.N = numOf(to), int64(from)
	return in
}

func (b *body) call(c *ir.CallCommon) code.Instr {
	if builtin, ok := c.Value.(*ir.Builtin); ok {
		in := b.op(code.Builtin, c.Args...)
		in.Name = builtin.Name()
		b.fn.Recovers = b.fn.Recovers || in.Name == "recover"
		if len(c.Args) > 0 {
			in.Num, in.N = numOf(c.Args[0].Type()), arrayLen(c.Args[0].Type())
		}
		if in.Name == "len" {
			in.Flags = flagIf(isRecords(c.Args[0].Type()), code.OnRecords)
		}
		if in.Name == "append" || in.Name == "copy" || in.Name == "clear" {
			if list, ok := c.Args[0].Type().Underlying().(*types.Slice); ok {
				in.Num, in.Flags = numOf(list.Elem()), flagIf(isFloats(list.Elem()), code.OnFloats)
			}
		}
		return in
	}
	in := b.op(code.Call, append([]ir.Value{c.Value}, c.Args...)...)
	if c.IsInvoke() {
		in.Name = c.Method.Name()
		if isTypeParam(c.Value.Type()) { // the receiver is not boxed
			in.Types = []int32{b.types.index(c.Value.Type(), true)}
		}
	}
	if c.StaticCallee() == nil {
		b.talks[b.src] = true
	}
	var results []byte
	for v := range c.Signature().Results().Variables() {
		results = append(results, resultLetter(v.Type()))
	}
	in.Results = string(results)
	return in
}

func resultLetter(t types.Type) byte {
	switch named := namedOf(t); {
	case isError(t):
		return code.ResultError
	case numOf(t) == code.Bool:
		return code.ResultBool
	case numOf(t) != code.Other:
		return code.ResultScalar
	case named != nil && typeName(named) == calls.Runtime+".Status":
		return code.ResultStatus
	case named != nil && typeName(named) == calls.Runtime+".Request":
		return code.ResultRequest
	}
	return code.ResultOther
}
