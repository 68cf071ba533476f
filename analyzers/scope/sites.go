package scope

import (
	"go/ast"
	"go/types"
	"iter"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
)

// A site is a use of a wrapper's method in the user's source.
type site struct {
	engine.Site // whose Expr has no arguments if the method is not called here
	selector    *ast.SelectorExpr
	scope       *types.Named
	drop        ast.Stmt // the statement that discards its first result, if any
}

func wrapperSites(pass *analysis.Pass) iter.Seq[site] {
	return func(yield func(site) bool) {
		for cursor := range engine.Of(pass).Syntax.Preorder((*ast.SelectorExpr)(nil)) {
			selector := cursor.Node().(*ast.SelectorExpr)
			method, ok := pass.TypesInfo.Uses[selector.Sel].(*types.Func)
			if !ok || method.Signature().Recv() == nil {
				continue
			}
			receiver, _ := method.Signature().Recv().Type().(*types.Pointer)
			fn := engine.Of(pass).Program.Func(lower.QualifiedName(method))
			if receiver == nil || fn == nil || fn.Wraps == nil {
				continue
			}
			s := site{Site: engine.Site{Call: fn.Wraps, Expr: &ast.CallExpr{Fun: selector}, Cursor: cursor}, selector: selector}
			s.scope = types.Unalias(receiver.Elem()).(*types.Named)
			if call, ok := cursor.Parent().Node().(*ast.CallExpr); ok && call.Fun == selector {
				s.Expr, s.Cursor = call, cursor.Parent()
				if stmt := s.Cursor.Parent().Node(); lower.DroppedBy(stmt) == call {
					s.drop = stmt.(ast.Stmt)
				}
			}
			if !yield(s) {
				return
			}
		}
	}
}

// sameField reports whether two sites use one field of one scope.
func (s site) sameField(other site) bool {
	return s.scope.Obj() == other.scope.Obj() && s.Field == other.Field
}

// isPrivate reports whether all uses of the site's scope are in this package.
func (s site) isPrivate(pass *analysis.Pass) bool {
	return s.scope.Obj().Pkg() == pass.Pkg && (pass.Pkg.Name() == "main" || !s.scope.Obj().Exported())
}
