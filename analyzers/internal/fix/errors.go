package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
)

var errorType = types.Universe.Lookup("error").Type()

// TestedError returns err if a node is "if err != nil" with no else, and otherwise nil.
func (s *Source) TestedError(n ast.Node) types.Object {
	if stmt, ok := n.(*ast.IfStmt); ok && stmt.Else == nil {
		if test, ok := stmt.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && s.Types[test.Y].IsNil() {
			if id, ok := test.X.(*ast.Ident); ok && s.TypeOf(id) == errorType {
				return s.Uses[id]
			}
		}
	}
	return nil
}

// Checked returns a statement, to stand next to stmt, that makes a call and deals with
// its error as the function does with others. hasStatus says that a result precedes the error.
// It returns "" if the function's way can't be repeated there.
func (s *Source) Checked(call string, hasStatus bool, stmt inspector.Cursor) string {
	handler, ok := s.handler(stmt)
	switch {
	case !ok:
		return ""
	case handler == "":
		return call
	case hasStatus:
		call = "_, err := " + call
	default:
		call = "err := " + call
	}
	return fmt.Sprintf("if %s; err != nil {\n\t%s\n}", call, handler)
}

// handler returns what the function of a statement does with err, which is "" if it ignores errors.
func (s *Source) handler(stmt inspector.Cursor) (handler string, ok bool) {
	fn := FuncOf(stmt)
	var signature *ast.FuncType
	switch n := fn.Node().(type) {
	case *ast.FuncDecl:
		signature = n.Type
	case *ast.FuncLit:
		signature = n.Type
	}
	if results := signature.Results; results != nil && s.TypeOf(results.List[len(results.List)-1].Type) == errorType {
		var zeros []string
		for _, field := range results.List {
			for range max(1, len(field.Names)) {
				zeros = append(zeros, s.zero(field.Type))
			}
		}
		return "return " + strings.Join(append(zeros[:len(zeros)-1], "err"), ", "), true
	}
	ignores := true
	for c := range fn.Preorder((*ast.IfStmt)(nil), (*ast.ExprStmt)(nil)) {
		if FuncOf(c) != fn {
			continue
		}
		n := c.Node()
		if s.TestedError(n) != nil {
			ignores, n = false, n.(*ast.IfStmt).Body
			if list := n.(*ast.BlockStmt).List; len(list) == 1 {
				n = list[0]
			}
		}
		if handler := s.repeat(n, stmt.Node().Pos()); handler != "" {
			return handler, true
		}
	}
	return "", ignores
}

// repeat returns a statement that does with err what n does with an error, if n is a call such as
// log.Fatal(err), panic(err) or check(err). A message is left out, since it is about another call.
func (s *Source) repeat(n ast.Node, at token.Pos) string {
	stmt, ok := n.(*ast.ExprStmt)
	if !ok {
		return ""
	}
	call, ok := stmt.X.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || s.TypeOf(call.Args[len(call.Args)-1]) != errorType || !s.MeansTheSame(call.Fun, at) {
		return ""
	}
	name, fn := s.Text(call.Fun), s.Callee(call)
	switch {
	case fn != nil && calls.Fatal(lower.QualifiedName(fn)):
		return strings.TrimSuffix(name, "f") + "(err)"
	case len(call.Args) == 1 && (name == "panic" || s.decls[fn] != nil):
		return name + "(err)"
	}
	return ""
}

// MeansTheSame reports whether the names that n takes from outside itself mean the same at another place.
func (s *Source) MeansTheSame(n ast.Node, at token.Pos) bool {
	return !Any(n, func(id *ast.Ident) bool {
		obj := s.Uses[id]
		if obj == nil || obj.Parent() == nil || obj.Pkg() != nil && obj.Pkg() != s.pass.Pkg || n.Pos() <= obj.Pos() && obj.Pos() < n.End() {
			return false
		}
		return s.Lookup(id.Name, at) != obj
	})
}

func (s *Source) zero(typ ast.Expr) string {
	if _, ok := types.Unalias(s.TypeOf(typ)).(*types.TypeParam); ok {
		return "*new(" + s.Text(typ) + ")"
	}
	switch t := s.TypeOf(typ).Underlying().(type) {
	case *types.Struct, *types.Array:
		return s.Text(typ) + "{}"
	case *types.Basic:
		switch {
		case t.Info()&types.IsBoolean != 0:
			return "false"
		case t.Info()&types.IsString != 0:
			return `""`
		case t.Info()&types.IsNumeric != 0:
			return "0"
		}
	}
	return "nil"
}
