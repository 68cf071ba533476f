package inflight

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/fix"
)

// waits recognizes the code that waits for the request in a variable, or for those in a list.
type waits struct {
	*fix.Source
	holder string
	listed bool
}

func (w waits) holds(e ast.Expr) bool {
	if whole, ok := e.(*ast.SliceExpr); ok && whole.Low == nil && whole.High == nil {
		e = whole.X
	}
	return types.ExprString(e) == w.holder
}

func (w waits) isCall(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if ok && w.Is(call, calls.Wait) {
		method, ok := call.Fun.(*ast.SelectorExpr)
		return ok && w.holds(method.X)
	}
	return ok && w.Is(call, calls.WaitAll) && slices.ContainsFunc(call.Args, w.holds) && w.listed == call.Ellipsis.IsValid()
}

// isIn reports whether a statement waits before it does anything else.
func (w waits) isIn(stmt ast.Node) bool { return w.isAllOf(stmt) || w.callIn(stmt) != nil }

// callIn returns the call by which a statement waits before it does anything else, or nil.
func (w waits) callIn(stmt ast.Node) *ast.CallExpr {
	var operands []ast.Expr
	switch n := stmt.(type) {
	case *ast.IfStmt:
		return w.callIn(n.Init)
	case *ast.ExprStmt:
		operands = []ast.Expr{n.X}
		if check, ok := n.X.(*ast.CallExpr); ok && !w.isCall(check) {
			operands = check.Args
		}
	case *ast.AssignStmt:
		operands = n.Rhs
	case *ast.ReturnStmt:
		operands = n.Results
	}
	i := slices.IndexFunc(operands, w.isCall)
	if i < 0 || slices.ContainsFunc(operands[:i], func(e ast.Expr) bool { return !w.Quiet(e) }) {
		return nil
	}
	return operands[i].(*ast.CallExpr)
}

// isAllOf reports whether to wait, and to deal with an error, is all that a statement does.
func (w waits) isAllOf(stmt ast.Node) bool {
	switch n := stmt.(type) {
	case *ast.ExprStmt:
		check, _ := n.X.(*ast.CallExpr)
		return w.isCall(n.X) || w.callIn(n) != nil && len(check.Args) == 1 && w.Decl(w.Callee(check)) != nil
	case *ast.RangeStmt:
		element, ok := n.Value.(*ast.Ident)
		return ok && w.listed && w.holds(n.X) && len(n.Body.List) == 1 && waits{w.Source, element.Name, false}.isAllOf(n.Body.List[0])
	case *ast.IfStmt:
		if init, ok := n.Init.(*ast.AssignStmt); ok {
			return init.Tok == token.DEFINE && w.callIn(init) != nil && w.TestedError(n) != nil
		}
		return types.ExprString(n.Cond) == w.holder+" != nil" && n.Else == nil && len(n.Body.List) == 1 && w.isAllOf(n.Body.List[0])
	}
	return false
}

// setsRequests reports whether a statement may change which requests a variable holds.
func (w waits) setsRequests(stmt ast.Node) bool {
	return fix.Any(stmt, func(n *ast.AssignStmt) bool {
		return slices.ContainsFunc(n.Lhs, func(e ast.Expr) bool {
			t := w.TypeOf(e)
			return t != nil && strings.HasSuffix(t.Underlying().String(), calls.Runtime+".Request") ||
				slices.Contains(strings.FieldsFunc(w.holder, isPunctuation), types.ExprString(e))
		})
	})
}

func isPunctuation(r rune) bool { return strings.ContainsRune(".[]()*", r) }
