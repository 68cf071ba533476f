package accuracy

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// constants knows which of a package's constants can be variables.
type constants struct {
	*types.Info
	pkg  *types.Package
	free map[types.Object]ast.Expr // those that can, with their definitions
}

func findConstants(d *draft) constants {
	k := constants{d.pkg.TypesInfo, d.pkg.Types, map[types.Object]ast.Expr{}}
	for c := range d.root.Preorder((*ast.ValueSpec)(nil)) {
		spec := c.Node().(*ast.ValueSpec)
		for i, value := range spec.Values {
			if object, ok := k.Defs[spec.Names[i]].(*types.Const); ok && isNumber(object.Type()) {
				k.free[object] = value
			}
		}
	}
	for before := -1; before != len(k.free); {
		before = len(k.free)
		for object, value := range k.free {
			if !k.arithmetic(value) {
				delete(k.free, object)
			}
		}
		for c := range d.root.Preorder((*ast.Ident)(nil)) {
			if object := k.Uses[c.Node().(*ast.Ident)]; k.free[object] != nil && !k.mayVary(c) {
				delete(k.free, object)
			}
		}
	}
	return k
}

func isNumber(t types.Type) bool {
	basic, ok := t.(*types.Basic)
	return ok && basic.Info()&(types.IsInteger|types.IsFloat) != 0 && basic.Kind() != types.UntypedRune
}

func isFloat(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}

// arithmetic reports whether a definition is made of literals and constants, with no iota and nothing too large.
func (k constants) arithmetic(e ast.Expr) bool {
	ok := true
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.Ident:
			ok = ok && k.Uses[n] != types.Universe.Lookup("iota")
		case *ast.BasicLit, *ast.BinaryExpr, *ast.UnaryExpr, *ast.ParenExpr:
		default:
			ok = false
		}
	}
	value := k.Types[e].Value
	_, fits := constant.Int64Val(constant.ToInt(value))
	return ok && (fits || value.Kind() == constant.Float)
}

// whole returns the largest piece of constant arithmetic around c.
func (k constants) whole(c inspector.Cursor) inspector.Cursor {
	for {
		switch parent := c.Parent().Node().(type) {
		case *ast.BinaryExpr, *ast.UnaryExpr, *ast.ParenExpr:
			if value := k.Types[parent.(ast.Expr)].Value; value != nil && value.Kind() != constant.Bool {
				c = c.Parent()
				continue
			}
		}
		return c
	}
}

// mayVary reports whether a variable can stand at c and give the same result.
func (k constants) mayVary(c inspector.Cursor) bool {
	for outer := range c.Enclosing() {
		switch kind, i := outer.ParentEdge(); kind {
		case edge.ArrayType_Len:
			return false
		case edge.CaseClause_List, edge.KeyValueExpr_Key:
			if k.Types[outer.Node().(ast.Expr)].Value != nil {
				return false
			}
		case edge.ValueSpec_Values:
			if object, ok := k.Defs[outer.Parent().Node().(*ast.ValueSpec).Names[i]].(*types.Const); ok {
				return k.free[object] != nil
			}
		case edge.File_Decls:
			if ast.IsGenerated(outer.Parent().Node().(*ast.File)) {
				return false
			}
		}
	}
	e := k.whole(c).Node().(ast.Expr)
	t := types.Default(k.TypeOf(e))
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != k.pkg {
		return false // the file may not import it
	}
	return isNumber(t.Underlying()) && k.exactIn(e, t)
}

// exactIn reports whether constant arithmetic keeps its meaning when it is all done in type t.
func (k constants) exactIn(e ast.Expr, t types.Type) bool {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return k.exactIn(e.X, t)
	case *ast.UnaryExpr:
		return k.exactIn(e.X, t)
	case *ast.BinaryExpr:
		integers := k.Types[e.X].Value.Kind() == constant.Int && k.Types[e.Y].Value.Kind() == constant.Int
		everywhere := e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL
		return (everywhere || integers != isFloat(t)) && k.exactIn(e.X, t) && k.exactIn(e.Y, t)
	case *ast.Ident:
		if definition := k.free[k.Uses[e]]; definition != nil && k.derived(definition) {
			return k.exactIn(definition, t)
		}
	}
	return isFloat(t) || constant.ToInt(k.Types[e].Value).Kind() == constant.Int
}

// derived reports whether e mentions a constant that can be a variable.
func (k constants) derived(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok && k.free[k.Uses[id]] != nil {
			return true
		}
	}
	return false
}

// sizes returns the literals that are a slice's length or a loop's bound, or a factor of one.
// It leaves out a value that is also the length of an array or a composite literal, which can't follow it.
func (k constants) sizes(root inspector.Cursor) (sizes []inspector.Cursor) {
	fixed := map[int64]bool{0: true, 1: true}
	for c := range root.Preorder((*ast.ArrayType)(nil), (*ast.CompositeLit)(nil)) {
		switch t := k.TypeOf(c.Node().(ast.Expr)).(type) {
		case *types.Array:
			fixed[t.Len()] = true
		case *types.Slice:
			if literal, ok := c.Node().(*ast.CompositeLit); ok {
				fixed[int64(len(literal.Elts))] = true
			}
		}
	}
	for c := range root.Preorder((*ast.BasicLit)(nil)) {
		if literal := c.Node().(*ast.BasicLit); literal.Kind == token.INT && k.isSize(c) && k.mayVary(c) {
			if n, _ := constant.Int64Val(constant.ToInt(k.Types[literal].Value)); !fixed[n] {
				sizes = append(sizes, c)
			}
		}
	}
	return sizes
}

func (k constants) isSize(c inspector.Cursor) bool {
	if types.Default(k.TypeOf(c.Node().(ast.Expr))) != types.Typ[types.Int] {
		return false
	}
	switch parent := c.Parent().Node().(type) {
	case *ast.RangeStmt:
		return true
	case *ast.CallExpr:
		return types.ExprString(parent.Fun) == "make"
	case *ast.BinaryExpr:
		kind, _ := c.Parent().ParentEdge()
		return parent.Op == token.MUL && k.isSize(c.Parent()) || parent.Op == token.LSS && kind == edge.ForStmt_Cond
	}
	return false
}
