package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// results returns the operands of a return statement, and adds to its block the loads that they need.
// In "return v, fill(&v)" the compiler reads v after the call, and programs rely on that; the IR reads it before.
func (b *body) results(ret *ir.Return, out *code.Block) []code.Operand {
	args := b.operands(ret.Results...)
	stmt, ok := ret.Source().(*ast.ReturnStmt)
	if !ok || len(stmt.Results) != len(args) || len(args) < 2 || b.src.Recover != nil && b.src.Signature.Results().At(0).Name() != "" {
		return args
	}
	for i, result := range stmt.Results {
		callsLater := slices.ContainsFunc(ret.Block().Instrs, func(in ir.Instruction) bool {
			call, ok := in.(*ir.Call)
			return ok && call.Source() != nil && result.End() <= call.Source().Pos() && call.Source().End() <= stmt.End()
		})
		if !callsLater {
			continue
		}
		if addr := b.addressOf(ast.Unparen(result), ret.Results[i], ret.Block()); addr != nil {
			in := b.op(code.Load, addr)
			in.Dst, in.Num, in.Pos = b.newReg(), numOf(ret.Results[i].Type()), b.pos(result)
			for j := range out.Instrs {
				if out.Instrs[j].Dst == in.Args[0] {
					out.Instrs[j].Flags &^= code.OnlyLoaded
				}
			}
			out.Instrs, args[i] = append(out.Instrs, in), in.Dst
		}
	}
	return args
}

// addressOf returns where the block has the variable or field whose value is v, or nil if that is not in memory.
func (b *body) addressOf(expr ast.Expr, v ir.Value, block *ir.BasicBlock) ir.Value {
	if load, ok := v.(*ir.Load); ok && load.Source() == expr {
		return load.X
	}
	// A variable moves to memory only where its address is first taken.
	name, ok := expr.(*ast.Ident)
	if !ok || b.pass.TypesInfo.Uses[name] == nil {
		return nil
	}
	for _, in := range block.Instrs {
		for _, op := range in.Operands(nil) {
			alloc, ok := (*op).(*ir.Alloc)
			if ok && alloc.Pos() == b.pass.TypesInfo.Uses[name].Pos() && types.Identical(alloc.Type(), types.NewPointer(v.Type())) {
				return alloc
			}
		}
	}
	return nil
}
