package fix

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
)

// Any reports whether the tree under root has a node of type N that matches.
func Any[N ast.Node](root ast.Node, match func(N) bool) bool {
	for n := range ast.Preorder(root) {
		if n, ok := n.(N); ok && match(n) {
			return true
		}
	}
	return false
}

// Siblings returns the list of statements that a node is in, and its index, which is -1 if it is in none.
func Siblings(c inspector.Cursor) ([]ast.Stmt, int) {
	var list []ast.Stmt
	switch parent := c.Parent().Node().(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	switch c.Node().(type) {
	case *ast.CaseClause, *ast.CommClause: // these exclude each other
		return nil, -1
	}
	return list, slices.IndexFunc(list, func(s ast.Stmt) bool { return s == c.Node() })
}

// Statements returns the statements in lists that hold c, from the innermost to the one in its function's body.
func Statements(c inspector.Cursor) (stmts []inspector.Cursor) {
	for fn := FuncOf(c); fn.Node() != nil && c != fn; c = c.Parent() {
		if _, i := Siblings(c); i >= 0 {
			stmts = append(stmts, c)
		}
	}
	return stmts
}

// FuncOf returns the innermost function around c, or the root, which has no node.
func FuncOf(c inspector.Cursor) inspector.Cursor {
	for fn := range c.Parent().Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return fn
	}
	return c.Inspector().Root()
}

// LoopOf returns the outermost loop around c in its function, or nil.
func LoopOf(c inspector.Cursor) (loop ast.Node) {
	for n := range c.Parent().Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if FuncOf(n) == FuncOf(c) {
			loop = n.Node()
		}
	}
	return loop
}

// IsPostponed reports whether c is part of a go or defer statement of its function.
func IsPostponed(c inspector.Cursor) bool {
	for stmt := range c.Enclosing((*ast.GoStmt)(nil), (*ast.DeferStmt)(nil)) {
		return FuncOf(stmt) == FuncOf(c)
	}
	return false
}

// Callee returns the function that a node calls, or nil if it is no call of a declared function.
func (s *Source) Callee(n ast.Node) *types.Func {
	if call, ok := n.(*ast.CallExpr); ok {
		if fn := typeutil.StaticCallee(s.Info, call); fn != nil {
			return fn.Origin()
		}
	}
	return nil
}

// Decl returns the declaration of a function, or nil if that is not in the package.
func (s *Source) Decl(fn *types.Func) *ast.FuncDecl { return s.decls[fn] }

// Runtime returns the function of the runtime that a node calls, or nil.
func (s *Source) Runtime(n ast.Node) *calls.Call {
	if fn := s.Callee(n); fn != nil {
		return calls.Lookup(lower.QualifiedName(fn))
	}
	return nil
}

// Is reports whether a node is a call of the runtime, of one of the kinds.
func (s *Source) Is(n ast.Node, kinds ...calls.Kind) bool {
	call := s.Runtime(n)
	return call != nil && slices.Contains(kinds, call.Kind)
}

// Mentions reports whether the tree under n names the object.
func (s *Source) Mentions(n ast.Node, obj types.Object) bool {
	return Any(n, func(id *ast.Ident) bool { return s.ObjectOf(id) == obj })
}

// Holder returns what the result of a call is assigned to, and whether it is one of a list there.
func (s *Source) Holder(call inspector.Cursor) (holder ast.Expr, listed bool) {
	result, _ := call.Node().(ast.Expr)
	switch parent := call.Parent().Node().(type) {
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, result); i >= 0 {
			if element, ok := parent.Lhs[i].(*ast.IndexExpr); ok {
				return element.X, true
			}
			return parent.Lhs[i], false
		}
	case *ast.ValueSpec:
		if i := slices.Index(parent.Values, result); i >= 0 {
			return parent.Names[i], false
		}
	case *ast.CompositeLit:
		holder, _ = s.Holder(call.Parent())
	case *ast.CallExpr:
		if s.IsAppend(parent) {
			holder, _ = s.Holder(call.Parent())
		}
	}
	return holder, true
}

// IsAppend reports whether a node is a call of append.
func (s *Source) IsAppend(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && typeutil.Callee(s.Info, call) == types.Universe.Lookup("append")
}
