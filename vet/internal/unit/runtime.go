package unit

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/version"
)

// inRuntime reports whether the package is part of the MPI runtime, to which no check applies.
func (c *config) inRuntime() bool { return strings.HasPrefix(c.ImportPath, version.Module+"/runtime/") }

// hideWorkings drops private methods, and makes each private field a pointer to nothing unless its type is predeclared.
// Otherwise every package that mentions a communicator would read and write the types of the whole runtime.
func hideWorkings(file *ast.File) {
	file.Decls = slices.DeleteFunc(file.Decls, func(d ast.Decl) bool {
		fn, ok := d.(*ast.FuncDecl)
		return ok && fn.Recv != nil && !fn.Name.IsExported()
	})
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.InterfaceType:
			n.Methods.List = slices.DeleteFunc(n.Methods.List, isPrivate)
		case *ast.StructType:
			for _, field := range n.Fields.List {
				if isPrivate(field) && !isPredeclared(field.Type) {
					field.Type = &ast.StarExpr{X: &ast.StructType{Fields: new(ast.FieldList)}}
				}
			}
		}
	}
}

func isPrivate(field *ast.Field) bool {
	return field.Names != nil && !slices.ContainsFunc(field.Names, (*ast.Ident).IsExported)
}

func isPredeclared(t ast.Expr) bool {
	name, ok := t.(*ast.Ident)
	return ok && types.Universe.Lookup(name.Name) != nil
}
