package fix

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
)

// maxCallers bounds how far EndsJob looks up.
const maxCallers = 8

// EndsJob reports whether the rank does nothing but quiet work from the end of a statement
// until it finalizes or exits. Whatever it has left to wait for, it can then wait for at once.
func (s *Source) EndsJob(stmt inspector.Cursor) bool { return s.endsJob(stmt, maxCallers) }

func (s *Source) endsJob(at inspector.Cursor, callers int) bool {
	fn := FuncOf(at)
	if fn.Node() == nil || LoopOf(at) != nil || IsPostponed(at) || callers == 0 || Any(fn.Node(), func(*ast.GoStmt) bool { return true }) {
		return false
	}
	for _, stmt := range Statements(at) {
		list, i := Siblings(stmt)
		for _, next := range list[i+1:] {
			if _, deferred := next.(*ast.DeferStmt); !deferred && !s.Quiet(next) {
				return s.Finalizes(next)
			}
		}
	}
	if Any(fn.Node(), func(n *ast.DeferStmt) bool { return !s.Quiet(n) && !s.Finalizes(n) }) {
		return false
	}
	return Any(fn.Node(), func(n *ast.DeferStmt) bool { return s.Finalizes(n) }) || s.returnEndsJob(fn, callers)
}

// ReturnEndsJob is EndsJob for the return from a function.
func (s *Source) ReturnEndsJob(fn inspector.Cursor) bool { return s.returnEndsJob(fn, maxCallers) }

func (s *Source) returnEndsJob(fn inspector.Cursor, callers int) bool {
	uses := []inspector.Cursor{fn}
	if decl, ok := fn.Node().(*ast.FuncDecl); ok {
		if decl.Recv == nil && decl.Name.Name == "main" && s.pass.Pkg.Name() == "main" {
			return true
		}
		if uses = s.uses[s.Defs[decl.Name]]; decl.Recv != nil || decl.Name.IsExported() && s.pass.Pkg.Name() != "main" {
			return false
		}
	}
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use inspector.Cursor) bool {
		kind, _ := use.ParentEdge()
		if kind == edge.CallExpr_Args {
			return !s.Is(use.Parent().Node(), calls.Main, calls.RunTest)
		}
		return kind != edge.CallExpr_Fun || !s.isLastCall(use.Parent()) || !s.endsJob(use.Parent(), callers-1)
	})
}

// isLastCall reports whether the rest of a call's statement is quiet.
func (s *Source) isLastCall(call inspector.Cursor) bool {
	stmts := Statements(call)
	return len(stmts) > 0 && !Any(stmts[0].Node(), func(other *ast.CallExpr) bool { return other != call.Node() && !s.quietCall(other) })
}

// Finalizes reports whether a statement calls Finalize, and is otherwise quiet.
func (s *Source) Finalizes(stmt ast.Stmt) bool {
	is := func(call *ast.CallExpr) bool { return s.Is(call, calls.Finalize) }
	conditional := func(b *ast.BlockStmt) bool { return Any(b, is) }
	_, deferred := stmt.(*ast.DeferStmt)
	return Any(stmt, is) && (deferred || !Any(stmt, conditional)) &&
		!Any(stmt, func(call *ast.CallExpr) bool { return !is(call) && !s.quietCall(call) })
}
