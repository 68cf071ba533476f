package scopes

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// infer instantiates a generic function as a call with two operands of type t would,
// after its first type arguments are given. It returns nil if that call does not compile.
func infer(sig *types.Signature, given []types.Type, t types.Type) *types.Signature {
	pkg := types.NewPackage("call", "call")
	pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, "f", sig))
	pkg.Scope().Insert(types.NewVar(token.NoPos, pkg, "v", t))
	var names []string
	for i, arg := range given {
		names = append(names, fmt.Sprint("T", i))
		pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, names[i], arg))
	}
	text := "f(v, v)"
	if names != nil {
		text = "f[" + strings.Join(names, ", ") + "](v, v)"
	}
	fset, info := token.NewFileSet(), &types.Info{Instances: map[*ast.Ident]types.Instance{}}
	call, err := parser.ParseExprFrom(fset, "", text, 0)
	if err != nil || types.CheckExpr(fset, pkg, token.NoPos, call, info) != nil {
		return nil
	}
	for _, instance := range info.Instances {
		return instance.Type.(*types.Signature)
	}
	return nil
}

// typeArguments reads a list such as "int, []string" as the code at pos would.
func (r *reader) typeArguments(list string, pos token.Pos) ([]types.Type, error) {
	tv, err := types.Eval(r.fset, r.pkg, pos, "func("+list+")")
	sig, ok := tv.Type.(*types.Signature)
	if err != nil || !ok || !tv.IsType() {
		return nil, fmt.Errorf("[%s] is not a list of types", list)
	}
	var args []types.Type
	for param := range sig.Params().Variables() {
		args = append(args, param.Type())
	}
	return args, nil
}

// allBasic reports whether t has one of the given properties or, if it is a type
// parameter, whether all the types that it can stand for have.
func allBasic(t types.Type, info types.BasicInfo) bool {
	if _, ok := t.(*types.TypeParam); !ok {
		basic, ok := t.Underlying().(*types.Basic)
		return ok && basic.Info()&info != 0
	}
	var terms []*types.Term
	for _, basic := range types.Typ {
		if basic.Info()&info != 0 && basic.Info()&types.IsUntyped == 0 {
			terms = append(terms, types.NewTerm(true, basic))
		}
	}
	return types.Satisfies(t, types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete())
}

// IsGeneric reports whether t mentions a type parameter.
func IsGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), IsGeneric)
	case *types.Map:
		return IsGeneric(t.Key()) || IsGeneric(t.Elem())
	case interface{ Elem() types.Type }:
		return IsGeneric(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return IsGeneric(f.Type()) })
	case *types.Signature:
		vars := slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables())
		return slices.ContainsFunc(vars, func(v *types.Var) bool { return IsGeneric(v.Type()) })
	}
	return false
}
