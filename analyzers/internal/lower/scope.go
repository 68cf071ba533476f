package lower

import (
	"go/ast"
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// addCases enters the types that a wrapper's receive of any field returns.
func (l *lowerer) addCases(c *calls.Call) {
	if !c.AnyField() {
		return
	}
	for i, message := range c.Scope.Cases {
		obj := l.pass.Pkg.Scope().Lookup(message.Type)
		if obj == nil {
			continue
		}
		t := obj.Type()
		if named, ok := t.(*types.Named); ok && named.TypeParams() != nil {
			var params []types.Type
			for p := range named.TypeParams().TypeParams() {
				params = append(params, p)
			}
			t, _ = types.Instantiate(nil, t, params, false)
		}
		c.Scope.Cases[i].Index = l.types.index(t, true)
	}
}

// DroppedBy returns the call whose first result of several a statement discards, or nil.
func DroppedBy(stmt ast.Node) *ast.CallExpr {
	var call *ast.CallExpr
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		call, _ = ast.Unparen(s.X).(*ast.CallExpr)
	case *ast.AssignStmt:
		if first, ok := s.Lhs[0].(*ast.Ident); ok && first.Name == "_" && len(s.Lhs) > len(s.Rhs) {
			call, _ = ast.Unparen(s.Rhs[0]).(*ast.CallExpr)
		}
	}
	return call
}

// dropFlag marks a call whose first result is discarded, unless that has no size and so nothing to lose.
func (l *lowerer) dropFlag(call *ir.Call) code.Flag {
	if l.dropped == nil {
		l.dropped = map[ast.Node]bool{}
		for _, file := range l.pass.Files {
			for n := range ast.Preorder(file) {
				if call := DroppedBy(n); call != nil {
					l.dropped[call] = true
				}
			}
		}
	}
	results := call.Call.Signature().Results()
	return flagIf(results.Len() > 1 && l.dropped[call.Source()] && !IsEmpty(results.At(0).Type()), code.ResultDropped)
}

// IsEmpty reports whether t is a struct with no fields, or a slice of them.
func IsEmpty(t types.Type) bool {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		t = slice.Elem()
	}
	st, ok := t.Underlying().(*types.Struct)
	return ok && st.NumFields() == 0
}

// defaultFlag marks a type switch that has a default.
func defaultFlag(s *ir.TypeSwitch) code.Flag {
	syntax, ok := s.Source().(*ast.TypeSwitchStmt)
	return flagIf(!ok || HasDefault(syntax), code.HasDefault)
}

// HasDefault reports whether a type switch has a default.
func HasDefault(s *ast.TypeSwitchStmt) bool {
	for _, clause := range s.Body.List {
		if clause.(*ast.CaseClause).List == nil {
			return true
		}
	}
	return false
}
