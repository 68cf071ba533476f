package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A body is one function being lowered. Until it is laid out, its blocks have the IR's numbers.
type body struct {
	*lowerer
	src  *ir.Function
	fn   *code.Func
	ops  map[ir.Value]code.Operand
	exit int32
}

// function lowers src. It returns nil for one that replay must treat as unknown.
func (l *lowerer) function(src *ir.Function) *code.Func {
	fn := &code.Func{Name: l.names[src], Label: strings.TrimSuffix(strings.TrimSuffix(src.Name(), "$bound"), "$thunk"), Params: len(src.Params), FreeVars: len(src.FreeVars)}
	if src.Parent() != nil {
		fn.Label = "the function literal"
	}
	if recv := src.Signature.Recv(); recv != nil {
		_, fn.PtrRecv = types.Unalias(recv.Type()).(*types.Pointer)
	}
	if src.Pos().IsValid() {
		fn.Pos = l.span(src.Pos(), src.Pos())
	}
	if fn.Wraps = l.wrapped(src); fn.Wraps != nil {
		l.talks[src] = true
		l.addCases(fn.Wraps)
		return fn
	}
	if src.Blocks == nil {
		return nil
	}
	b := &body{lowerer: l, src: src, fn: fn, ops: map[ir.Value]code.Operand{}, exit: int32(len(src.Blocks))}
	for _, p := range src.Params {
		b.operand(p)
	}
	for _, v := range src.FreeVars {
		b.operand(v)
	}
	fn.Blocks = make([]code.Block, len(src.Blocks)+1)
	fn.OnFloats = src.Signature.Results().Len() > 0
	for result := range src.Signature.Results().Variables() {
		fn.OnFloats = fn.OnFloats && isFloats(result.Type())
		fn.Blocks[b.exit].Phis = append(fn.Blocks[b.exit].Phis, b.newReg())
	}
	fates := l.fatesOf(src)
	fn.Exits = fates[0] == code.EndsProcess && src.Recover == nil
	for _, block := range src.Blocks {
		b.block(block)
		fn.Blocks[block.Index].Fate = fates[block.Index]
	}
	if src.Recover != nil {
		for _, instr := range src.Recover.Instrs {
			if load, ok := instr.(*ir.Load); ok {
				fn.NamedResults = append(fn.NamedResults, b.operand(load.X))
			}
		}
	}
	if !layOut(fn, b.exit) {
		return nil
	}
	b.describeLoops()
	return fn
}

func (b *body) newReg() code.Operand {
	b.fn.Regs++
	return code.Operand(b.fn.Regs - 1)
}

func (b *body) block(src *ir.BasicBlock) {
	out := code.Block{Cond: code.None, Instrs: make([]code.Instr, 0, len(src.Instrs))}
	var last ast.Node // some instructions have no syntax of their own
	for i, instr := range src.Instrs {
		if instr.Source() != nil {
			last = instr.Source()
		}
		switch instr := instr.(type) {
		case *ir.Phi:
			out.Phis = append(out.Phis, b.operand(instr))
		case *ir.Jump:
			out.Succs = []code.Edge{b.edge(src, 0)}
		case *ir.If:
			out.Cond, out.Pos = b.operand(instr.Cond), b.pos(last)
			out.Succs = []code.Edge{b.edge(src, 0), b.edge(src, 1)}
			if _, succ, ok := errorTest(instr); ok {
				out.ErrSucc = int8(succ + 1)
			}
		case *ir.ConstantSwitch:
			out.Succs = []code.Edge{b.switchChain(instr)}
		case *ir.Return:
			results := b.results(instr, src.Instrs[:i], &out)
			out.Succs, out.Pos = []code.Edge{{To: b.exit, Args: results}}, b.returnPos(instr)
		case *ir.Panic, *ir.Unreachable, *ir.BlankStore:
		default:
			in := b.instr(instr)
			if call, ok := instr.(*ir.Call); ok {
				b.rereadArguments(call, in.Args, src.Instrs[:i], &out)
			}
			if b.src.Synthetic == "" || b.src.Object() == nil {
				in.Pos = b.pos(last)
			}
			if start, _ := in.Pos.Range(); b.isUniform(start) {
				in.Flags |= code.Uniform
			}
			if load, ok := instr.(*ir.Load); ok && in.Op == code.Load && len(out.Instrs) > 0 {
				if addr := &out.Instrs[len(out.Instrs)-1]; addr.Dst == in.Args[0] && (addr.Op == code.FieldAddr || addr.Op == code.IndexAddr) {
					addr.Flags |= flagIf(len(*load.X.Referrers()) == 1 && in.Flags == 0, code.OnlyLoaded)
				}
			}
			out.Instrs = append(out.Instrs, in)
		}
	}
	b.fn.Blocks[src.Index] = out
}

// returnPos returns the position of a return statement, or of the brace that stands for one.
func (b *body) returnPos(ret *ir.Return) code.Pos {
	if _, written := ret.Source().(*ast.ReturnStmt); written || b.src.Source() == nil {
		return b.pos(ret.Source())
	}
	end := b.src.Source().End()
	return b.span(end-1, end)
}

func (b *body) edge(from *ir.BasicBlock, succ int) code.Edge {
	to := from.Succs[succ]
	edge := code.Edge{To: int32(to.Index)}
	pred := -1
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ir.Phi)
		if !ok {
			break
		}
		for pred < 0 || to.Preds[pred] != from {
			pred++
		}
		edge.Args = append(edge.Args, b.operand(phi.Edges[pred]))
	}
	return edge
}

// switchChain adds a block for each case of a switch, and returns the edge to the first.
// The last successor is the default, or the only case left.
func (b *body) switchChain(sw *ir.ConstantSwitch) code.Edge {
	otherwise := len(sw.Conds) - 1
	for i, cond := range sw.Conds {
		if cond == nil {
			otherwise = i
		}
	}
	next := b.edge(sw.Block(), otherwise)
	fates := b.fatesOf(b.src)
	fate := fates[next.To]
	for i := len(sw.Conds) - 1; i >= 0; i-- {
		if i == otherwise {
			continue
		}
		edge, pos := b.edge(sw.Block(), i), b.pos(sw.Source())
		test := code.Instr{
			Op: code.Binary, Tok: token.EQL, Num: numOf(sw.Tag.Type()),
			Dst: b.newReg(), Args: b.operands(sw.Tag, sw.Conds[i]), Pos: pos,
		}
		fate = min(fate, fates[edge.To])
		b.fn.Blocks = append(b.fn.Blocks, code.Block{
			Instrs: []code.Instr{test}, Cond: test.Dst, Succs: []code.Edge{edge, next}, Pos: pos, Fate: fate,
		})
		next = code.Edge{To: int32(len(b.fn.Blocks) - 1)}
	}
	return next
}

func (b *body) operands(values ...ir.Value) []code.Operand {
	ops := make([]code.Operand, len(values))
	for i, v := range values {
		ops[i] = b.operand(v)
	}
	return ops
}

func (b *body) operand(v ir.Value) code.Operand {
	if v == nil {
		return code.None
	}
	op, ok := b.ops[v]
	if ok {
		return op
	}
	if c, ok := b.constant(v); ok {
		op = ^code.Operand(len(b.fn.Consts))
		b.fn.Consts = append(b.fn.Consts, c)
	} else {
		op = b.newReg()
	}
	b.ops[v] = op
	return op
}

func (b *body) constant(v ir.Value) (code.Const, bool) {
	switch v := v.(type) {
	case *ir.Const:
		return literal(v.Value, numOf(v.Type())), true
	case *ir.AggregateConst:
		c := code.Const{Kind: code.ConstStruct, Elems: b.operands(v.Values...)}
		if arrayLen(v.Type()) >= 0 {
			c.Kind = code.ConstArray
		}
		return c, true
	case *ir.Global:
		return code.Const{
			Kind: code.ConstGlobal, Text: globalName(v),
			IsError: isError(v.Type().(*types.Pointer).Elem()),
		}, true
	case *ir.Function:
		return b.funcConst(v), true
	}
	return code.Const{}, false
}

func globalName(g *ir.Global) string {
	if obj := g.Object(); obj != nil {
		return code.Qualify(obj.Pkg().Path(), obj.Name())
	}
	return code.Qualify(g.Pkg.Pkg.Path(), g.Name())
}

func (b *body) funcConst(fn *ir.Function) code.Const {
	c := code.Const{Kind: code.ConstFunc, Nested: true}
	if fn.Parent() == nil && fn.Origin() != nil {
		for _, arg := range fn.TypeArgs() {
			c.TypeArgs = append(c.TypeArgs, b.types.index(arg, true))
		}
		fn, c.Nested = fn.Origin(), false
	}
	c.Text = b.name(fn)
	if _, local := b.names[fn]; local {
		b.mentions[b.src] = append(b.mentions[b.src], fn)
	} else if path, _ := code.SplitName(c.Text); calls.InRuntime(path) || b.program.Communicates(path) {
		b.talks[b.src] = true
	}
	return c
}

func literal(v constant.Value, num code.Num) code.Const {
	switch {
	case v == nil:
		return code.Const{}
	case v.Kind() == constant.Bool && constant.BoolVal(v):
		return code.Const{Kind: code.ConstInt, Int: 1}
	case v.Kind() == constant.Bool:
		return code.Const{}
	case v.Kind() == constant.String:
		return code.Const{Kind: code.ConstString, Text: constant.StringVal(v)}
	case num == code.Complex || v.Kind() == constant.Complex:
		return code.Const{Kind: code.ConstOpaque, Text: v.String()}
	case num.IsFloat() || constant.ToInt(v).Kind() != constant.Int:
		f, _ := constant.Float64Val(v)
		return code.Const{Kind: code.ConstFloat, Float: f}
	}
	n, exact := constant.Int64Val(constant.ToInt(v))
	if !exact {
		u, _ := constant.Uint64Val(constant.ToInt(v))
		n = int64(u)
	}
	return code.Const{Kind: code.ConstInt, Int: n}
}
