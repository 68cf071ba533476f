package engine

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/comment"
	"github.com/mpivet/mpivet/analyzers/internal/explore"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
)

// mayBeNeeded reports whether an ignore that covers no finding might cover one that replay has not
// shown: one that another hides, that lies where replay did not look, or that only an importer can meet.
func mayBeNeeded(pass *analysis.Pass, d *comment.Directive) bool {
	result := Of(pass)
	if slices.ContainsFunc(result.Hidden, func(f finding.Finding) bool { return f.Check == d.Words[0] && d.Covers(pass.Fset, f.Pos) }) {
		return true
	}
	fn := enclosingFunc(pass, d)
	if fn == nil {
		return false
	}
	inside := func(pos token.Pos) bool { return fn.Pos() <= pos && pos < fn.End() }
	if slices.ContainsFunc(result.Calls, func(c explore.Call) bool { return c.Lacks != "" && inside(c.Pos) }) {
		return true
	}
	// A fault or a limit may end a run before it gets to what the statement calls.
	if (len(result.Findings) > 0 || len(result.Limits) > 0) && d.Node != nil && callsOut(pass, d.Node) {
		return true
	}
	return dependsOnCallers(pass, fn)
}

func enclosingFunc(pass *analysis.Pass, d *comment.Directive) *ast.FuncDecl {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && (decl == d.Node || fn.Pos() <= d.Pos() && d.Pos() < fn.End()) {
				return fn
			}
		}
	}
	return nil
}

// callsOut reports whether the code calls a function that is not the runtime's.
func callsOut(pass *analysis.Pass, node ast.Node) bool {
	for n := range ast.Preorder(node) {
		if call, ok := n.(*ast.CallExpr); ok {
			if fn, ok := typeutil.Callee(pass.TypesInfo, call).(*types.Func); ok && fn.Pkg() != nil && !calls.InRuntime(fn.Pkg().Path()) {
				return true
			}
		}
	}
	return false
}

// dependsOnCallers reports whether importers can hand the function anything but a communicator.
func dependsOnCallers(pass *analysis.Pass, fn *ast.FuncDecl) bool {
	if pass.Pkg.Name() == "main" || strings.HasSuffix(pass.Fset.Position(fn.Pos()).Filename, "_test.go") {
		return false
	}
	signature := pass.TypesInfo.Defs[fn.Name].(*types.Func).Signature()
	for param := range signature.Params().Variables() {
		if param.Type().String() != "*"+calls.Runtime+".Comm" {
			return true
		}
	}
	return signature.Recv() != nil
}
