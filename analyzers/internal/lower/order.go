package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// In "return v, fill(&v)" and "use(v, fill(&v))" the compiler reads v after the call, and programs
// rely on that. The IR reads it before, so such operands are computed once more.

// results returns the operands of a return statement, and adds to its block the instructions that they need.
func (b *body) results(ret *ir.Return, before []ir.Instruction, out *code.Block) []code.Operand {
	args := b.operands(ret.Results...)
	stmt, ok := ret.Source().(*ast.ReturnStmt)
	if ok && len(args) > 1 && len(stmt.Results) == len(args) && (b.src.Recover == nil || b.src.Signature.Results().At(0).Name() == "") {
		b.rereadList(stmt.Results, ret.Results, args, before, out)
	}
	return args
}

// rereadArguments does the same for the operands of a call that is about to be added to its block.
func (b *body) rereadArguments(call *ir.Call, args []code.Operand, before []ir.Instruction, out *code.Block) {
	expr, ok := call.Source().(*ast.CallExpr)
	if values := call.Call.Args; ok && len(expr.Args) <= len(values) && !call.Call.Signature().Variadic() {
		n := len(expr.Args) // a receiver comes before them
		b.rereadList(expr.Args, values[len(values)-n:], args[len(args)-n:], before, out)
	}
}

// rereadList replaces the operands of those expressions that a call follows in their list. The instructions before end with the list's.
func (b *body) rereadList(list []ast.Expr, values []ir.Value, operands []code.Operand, before []ir.Instruction, out *code.Block) {
	if len(list) < 2 {
		return
	}
	var lastCall token.Pos
	for i, in := range slices.Backward(before) {
		call, ok := in.(*ir.Call)
		if !ok || call.Source() == nil {
			continue
		}
		// Look no further back than the list, or a long block would cost the square of its length.
		if at := call.Source(); at.Pos() < list[0].Pos() || list[len(list)-1].End() < at.End() {
			before = before[i+1:]
			break
		}
		lastCall = max(lastCall, call.Source().Pos())
	}
	for i, expr := range list {
		if expr.End() <= lastCall {
			operands[i] = b.reread(expr, values[i], before, out)
		}
	}
}

// reread returns an operand for what an expression gives now, where it gave v before.
func (b *body) reread(expr ast.Expr, v ir.Value, before []ir.Instruction, out *code.Block) code.Operand {
	expr = ast.Unparen(expr)
	var in code.Instr
	conversion, _ := expr.(*ast.CallExpr)
	if addr := b.addressOf(expr, v, before); addr != nil {
		in = b.op(code.Load, addr)
		in.Num = numOf(v.Type())
		for j := range out.Instrs {
			if out.Instrs[j].Dst == in.Args[0] {
				out.Instrs[j].Flags &^= code.OnlyLoaded
			}
		}
	} else if op, ok := v.(*ir.BinOp); ok && op.Source() == expr {
		sides := expr.(*ast.BinaryExpr)
		in = b.operation(op)
		in.Args = []code.Operand{b.reread(sides.X, op.X, before, out), b.reread(sides.Y, op.Y, before, out)}
	} else if op, ok := v.(*ir.Convert); ok && conversion != nil && op.Source() == expr && numOf(op.Type()) != code.Other {
		in = b.operation(op)
		in.Args = []code.Operand{b.reread(conversion.Args[0], op.X, before, out)}
	} else {
		return b.operand(v)
	}
	in.Dst, in.Pos = b.newReg(), b.pos(expr)
	out.Instrs = append(out.Instrs, in)
	return in.Dst
}

// addressOf returns where the instructions before have the variable or field whose value is v, or nil if that is not in memory.
func (b *body) addressOf(expr ast.Expr, v ir.Value, before []ir.Instruction) ir.Value {
	if load, ok := v.(*ir.Load); ok && load.Source() == expr {
		return load.X
	}
	// A variable moves to memory only where its address is first taken.
	name, ok := expr.(*ast.Ident)
	if !ok || b.pass.TypesInfo.Uses[name] == nil {
		return nil
	}
	for _, in := range before {
		if _, moves := in.(*ir.Store); moves {
			continue
		}
		for _, op := range in.Operands(nil) {
			alloc, ok := (*op).(*ir.Alloc)
			if ok && alloc.Pos() == b.pass.TypesInfo.Uses[name].Pos() && types.Identical(alloc.Type(), types.NewPointer(v.Type())) {
				return alloc
			}
		}
	}
	return nil
}
