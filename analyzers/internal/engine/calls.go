package engine

import (
	"go/ast"
	"go/types"
	"iter"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/internal/scopes"
)

// A Site is a direct call of the runtime in the source.
type Site struct {
	*calls.Call
	Expr   *ast.CallExpr
	Cursor inspector.Cursor
}

// Arg returns the argument in a role, or nil.
func (s Site) Arg(role calls.Role) ast.Expr {
	if i := int(s.Args[role]); i > 0 && i <= len(s.Expr.Args) {
		return s.Expr.Args[i-1]
	}
	return nil
}

// Sites returns the package's calls of the runtime's methods. Checks use them
// for what is plain without replay, which does not reach all code.
func Sites(pass *analysis.Pass) iter.Seq[Site] {
	return func(yield func(Site) bool) {
		if !Of(pass).Communicates {
			return
		}
		for file := range Of(pass).Syntax.Children() {
			if scopes.Generated(file.Node().(*ast.File)) { // a wrapper is checked where it is called
				continue
			}
			for cursor := range file.Preorder((*ast.CallExpr)(nil)) {
				expr := cursor.Node().(*ast.CallExpr)
				selector, _ := ast.Unparen(expr.Fun).(*ast.SelectorExpr)
				if s := pass.TypesInfo.Selections[selector]; s == nil || s.Kind() != types.MethodVal {
					continue
				}
				method := typeutil.Callee(pass.TypesInfo, expr).(*types.Func)
				if call := calls.Lookup(lower.QualifiedName(method)); call != nil && !yield(Site{call, expr, cursor}) {
					return
				}
			}
		}
	}
}
